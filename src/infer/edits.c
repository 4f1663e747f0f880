#include "infer/edits.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t start, end; // bytes of the line
} Extent;

static GecWords between(GecWords words, size_t start, size_t end)
{
    return (GecWords){words.items + start, end - start};
}

static double confidence(const GecCorrection *correction, GecTypedEdit edit)
{
    if (!correction->log_probs)
        return NAN;
    double log_prob = correction->log_probs[edit.corrected_end].first;
    for (size_t w = edit.corrected_start; w < edit.corrected_end; w++)
        log_prob += correction->log_probs[w].whole;
    return exp(log_prob);
}

// Part by part, since aligning takes time in the square of the length.
static bool find_edits(GecEditedLine *edited, const GecCorrection *correction, const GecAnnotator *annotator,
                       GecArena *arena, GecError *err)
{
    GecWords corrected;
    if (!gec_words_split(correction->text, arena, &corrected, err))
        return false;
    GecPartSize whole = {edited->source.count, corrected.count}, done = {0};
    for (size_t p = 0; p < GEC_MAX(correction->n_parts, 1); p++) {
        GecPartSize part = correction->parts ? correction->parts[p] : whole;
        GecTypedEdits found = {0};
        if (!gec_annotate(annotator, between(edited->source, done.n_source, done.n_source + part.n_source),
                          between(corrected, done.n_corrected, done.n_corrected + part.n_corrected), arena,
                          &found, err))
            return false;
        for (size_t i = 0; i < found.count; i++) {
            GecTypedEdit local = found.items[i];
            GecTypedEdit words = {local.start + done.n_source, local.end + done.n_source,
                                  local.corrected_start + done.n_corrected,
                                  local.corrected_end + done.n_corrected, local.type};
            GecLineEdit *edit = GEC_PUSH(arena, &edited->edits, err);
            const char *text =
                gec_words_join(between(corrected, words.corrected_start, words.corrected_end), arena, err);
            if (!edit || !text)
                return false;
            *edit = (GecLineEdit){words, text, .confidence = confidence(correction, words)};
        }
        done = (GecPartSize){done.n_source + part.n_source, done.n_corrected + part.n_corrected};
    }
    return true;
}

static Extent *locate(const char *line, GecWords words, GecArena *arena, GecError *err)
{
    Extent *extents = GEC_NEW(arena, Extent, words.count, err);
    const char *cursor = line;
    for (size_t w = 0; extents && w < words.count; w++) {
        for (const char *next = cursor; gec_is_space(gec_utf8_next(&next));)
            cursor = next;
        extents[w].start = cursor - line;
        cursor += strlen(words.items[w]);
        extents[w].end = cursor - line;
    }
    return extents;
}

// A word comes and goes with the space before it. The first word has none, so where an edit changes which
// word is first, the kept word after it gains or loses one.
static bool place(GecLineEdit *edit, const Extent *extents, bool is_before_kept_word, GecArena *arena,
                  GecError *err)
{
    GecTypedEdit words = edit->words;
    edit->start = words.start ? extents[words.start - 1].end : extents[0].start;
    edit->end = words.end ? extents[words.end - 1].end : extents[0].start;
    bool needs_space_before = words.corrected_start > 0 && *edit->new_words;
    if (needs_space_before && words.start > 0 && words.end > words.start) {
        edit->start = extents[words.start].start;
        needs_space_before = false;
    }
    if (is_before_kept_word && words.corrected_end == 0)
        edit->end = extents[words.end].start;
    bool needs_space_after = is_before_kept_word && words.end == 0;
    edit->replacement = gec_arena_printf(arena, err, "%s%s%s", needs_space_before ? " " : "", edit->new_words,
                                         needs_space_after ? " " : "");
    return edit->replacement;
}

static bool apply(GecEditedLine *edited, const char *line, GecArena *arena, GecError *err)
{
    size_t max_length = strlen(line), done = 0;
    for (size_t i = 0; i < edited->edits.count; i++)
        max_length += strlen(edited->edits.items[i].replacement);
    char *cursor = GEC_NEW(arena, char, max_length + 1, err);
    if (!(edited->text = cursor))
        return false;
    for (size_t i = 0; i < edited->edits.count; i++) {
        const GecLineEdit *edit = &edited->edits.items[i];
        cursor = stpcpy(mempcpy(cursor, line + done, edit->start - done), edit->replacement);
        done = edit->end;
    }
    stpcpy(cursor, line + done);
    return true;
}

bool gec_line_edit(const char *line, const GecCorrection *correction, const GecAnnotator *annotator,
                   GecArena *arena, GecEditedLine *edited, GecError *err)
{
    *edited = (GecEditedLine){0};
    if (!gec_words_split(line, arena, &edited->source, err) ||
        !find_edits(edited, correction, annotator, arena, err))
        return false;
    const Extent *extents = locate(line, edited->source, arena, err);
    if (!extents)
        return false;
    for (size_t i = 0; i < edited->edits.count; i++) {
        GecLineEdit *edit = &edited->edits.items[i];
        size_t next_change = i + 1 < edited->edits.count ? edit[1].words.start : edited->source.count;
        if (!place(edit, extents, edit->words.end < next_change, arena, err))
            return false;
    }
    return apply(edited, line, arena, err);
}
