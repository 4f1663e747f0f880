#include "infer/line_edits.h"

size_t gec_line_edits_count(const GecLineEdits *found, double min_confidence)
{
    size_t count = 0;
    for (size_t i = 0; i < found->edits.count; i++)
        count += found->edits.items[i].confidence >= min_confidence;
    return count;
}

const char *gec_line_edits_apply(const GecLineEdits *found, double min_confidence, const char *line,
                                 GecArena *arena, GecError *err)
{
    GecEdits kept = {.items = GEC_NEW(arena, GecEdit, found->edits.count, err)};
    if (!kept.items)
        return NULL;
    for (size_t i = 0; i < found->edits.count; i++)
        if (found->edits.items[i].confidence >= min_confidence)
            kept.items[kept.count++] = found->edits.items[i];
    return kept.count ? gec_edits_apply(kept, line, arena, err) : line;
}

const char **gec_lines_with_edits(GecWords lines, const GecLineEdits *found, size_t stride,
                                  double min_confidence, GecArena *arena, GecError *err)
{
    const char **edited = GEC_NEW(arena, const char *, lines.count, err);
    for (size_t i = 0; edited && i < lines.count; i++)
        if (!(edited[i] =
                  gec_line_edits_apply(&found[i * stride], min_confidence, lines.items[i], arena, err)))
            return NULL;
    return edited;
}
