#include "data/corpus/parallel.h"

#include <string.h>

#include "base/tally.h"
#include "data/corpus/resemblance.h"

static const char ESSAY_MARK[] = "### essay_id =";

static bool starts_essay(const char *line)
{
    return strncmp(line, ESSAY_MARK, strlen(ESSAY_MARK)) == 0;
}

static char *join_lines(const char **lines, size_t count, GecArena *arena, GecError *err)
{
    GecWords words;
    const char *text = gec_words_join((GecWords){lines, count}, arena, err);
    return text && gec_words_split(text, arena, &words, err) ? gec_words_join(words, arena, err) : NULL;
}

bool gec_input_join_essays(GecInput *input, GecArena *arena, GecWords *ids, GecError *err)
{
    *ids = (GecWords){0};
    if (!gec_input_has_essay_marks(input))
        return true;
    const char **lines = (const char **)input->lines.items;
    size_t n_lines = input->lines.count;
    GecLines essays = {GEC_NEW(arena, char *, n_lines, err), 0, n_lines};
    if (!essays.items || !(ids->items = GEC_NEW(arena, const char *, n_lines, err)))
        return false;
    for (size_t first = 0, end = 1; first < n_lines; first = end++) {
        while (end < n_lines && !starts_essay(lines[end]))
            end++;
        if (starts_essay(lines[first]) &&
            !((ids->items[ids->count++] =
                   join_lines(&(const char *){lines[first] + strlen(ESSAY_MARK)}, 1, arena, err)) &&
              (essays.items[essays.count++] = join_lines(lines + first + 1, end - first - 1, arena, err))))
            return false;
    }
    input->lines = essays;
    return true;
}

bool gec_input_pair_essays(GecInput *input, GecWords ids, bool may_lack, GecArena *arena, GecError *err)
{
    GecWords own_ids;
    if (!gec_input_join_essays(input, arena, &own_ids, err))
        return false;
    if (!own_ids.count || !ids.count)
        return true;
    GecTally known = {0};
    GecLines paired = {GEC_NEW(arena, char *, ids.count, err), ids.count, ids.count};
    for (size_t i = 0; i < ids.count; i++) {
        if (!paired.items || !gec_tally_enter(&known, ids.items[i], arena, err))
            return false;
        if (known.entries.count <= i)
            return gec_fail(err, "the sources have the essay '%s' twice", ids.items[i]);
    }
    for (size_t i = 0; i < own_ids.count; i++) {
        const GecTallied *entry = gec_tally_find(&known, own_ids.items[i]);
        if (!entry || paired.items[entry - known.entries.items])
            return gec_fail(err, "%s has the essay '%s'%s", input->name, own_ids.items[i],
                            entry ? " twice" : ", which the sources lack");
        paired.items[entry - known.entries.items] = input->lines.items[i];
    }
    for (size_t i = 0; !may_lack && i < ids.count; i++)
        if (!paired.items[i])
            return gec_fail(err, "%s lacks the essay '%s'", input->name, ids.items[i]);
    input->lines = paired;
    return true;
}

bool gec_input_has_essay_marks(const GecInput *input)
{
    return starts_essay(gec_input_first_text(input));
}

bool gec_fail_for_unequal_files(const char *name, size_t n_lines, const char *other, size_t n_other_lines,
                                GecError *err)
{
    return gec_fail(err, "%s has %zu lines but %s has %zu; they must pair up", name, n_lines, other,
                    n_other_lines);
}

static bool make_equally_long(GecInput *files, size_t n_files, GecArena *arena, GecError *err)
{
    const GecInput *shortest = files;
    GecWords essay_ids = {0};
    for (GecInput *file = files; file < files + n_files; file++) {
        if (gec_input_has_edits(file))
            return gec_fail_usage(
                err, "%s is M2, but several files must be a source text and its corrections", file->name);
        if (!(file == files ? gec_input_join_essays(file, arena, &essay_ids, err)
                            : gec_input_pair_essays(file, essay_ids, true, arena, err)))
            return false;
        shortest = file->lines.count < shortest->lines.count ? file : shortest;
    }
    size_t n_lines = shortest->lines.count;
    for (GecInput *file = files; file < files + n_files; file++) {
        gec_lines_drop_surplus_blanks(&file->lines, n_lines);
        if (file->lines.count != n_lines)
            return gec_fail_for_unequal_files(file->name, file->line_offset + file->lines.count,
                                              shortest->name, file->line_offset + n_lines, err);
    }
    return true;
}

bool gec_parallel_pair(GecInput *files, size_t n_files, GecArena *arena, GecReferences *references,
                       GecError *err)
{
    if (!make_equally_long(files, n_files, arena, err))
        return false;
    size_t count = files->lines.count, width = n_files - 1;
    *references = (GecReferences){GEC_NEW(arena, GecReference, count, err), count, count};
    const char **texts = references->items ? GEC_NEW(arena, const char *, count *width, err) : NULL;
    for (size_t i = 0; texts && i < count; i++) {
        GecReference *reference = &references->items[i];
        *reference =
            (GecReference){files->lines.items[i], {texts + i * width, 0}, files->line_offset + i + 1};
        for (size_t k = 0; k < width; k++)
            if ((texts[i * width + k] = files[k + 1].lines.items[i]))
                reference->corrections.count = k + 1;
    }
    return texts && gec_check_parallel(*references, files->name, err);
}

bool gec_parallel_read(GecWords paths, const char *encoding, GecArena *arena, GecReferences *references,
                       GecError *err)
{
    GecInput *files = GEC_NEW(arena, GecInput, paths.count, err);
    bool ok = files;
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = gec_input_read(paths.items[i], encoding, arena, &files[i], err);
    return ok && gec_parallel_pair(files, paths.count, arena, references, err);
}
