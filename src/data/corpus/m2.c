#include "data/corpus/m2.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char BARS[] = "|||", NONE[] = "-NONE-", LITERAL[] = "literal";
enum { N_BARS = sizeof BARS - 1 };
enum { MAX_EDITS = 4096 }; // of one sentence; scorers compare each with each

static bool has_tag(const char *line, char tag)
{
    return *line++ == tag && (!*line || gec_is_space(gec_utf8_next(&line)));
}

static bool take_int(char **cursor, int *value)
{
    const char *start = *cursor;
    long number = strtol(start, cursor, 10);
    *value = (int)number;
    return *cursor != start && number > INT_MIN && number < INT_MAX;
}

// Each ends `text` at a separator and returns what follows it, or NULL.
static char *cut_at_first_bars(char *text)
{
    char *bars = strstr(text, BARS);
    if (!bars)
        return NULL;
    *bars = '\0';
    return bars + N_BARS;
}

static char *cut_at_last_bars(char *text)
{
    for (size_t end = strlen(text); end >= N_BARS; end--)
        if (memcmp(text + end - N_BARS, BARS, N_BARS) == 0)
            return cut_at_first_bars(text + end - N_BARS);
    return NULL;
}

static const char *copy_before(const char *text, const char *mark, GecArena *arena, GecError *err)
{
    const char *end = strstr(text, mark);
    return end ? gec_arena_strndup(arena, text, end - text, err) : text;
}

static bool set_correction(GecM2Edit *edit, const char *field, bool is_literal, GecArena *arena,
                           GecError *err)
{
    edit->correction = edit->replacement = field;
    if (is_literal)
        return true;
    // Scorers split from the left, so to them a correction's last bars belong to the next separator.
    size_t length = strlen(field);
    while (length && field[length - 1] == '|')
        length--;
    if (field[length] && !(field = gec_arena_strndup(arena, field, length, err)))
        return false;
    if (!(edit->correction = copy_before(field, BARS, arena, err)) ||
        !(edit->replacement = copy_before(edit->replacement, "||", arena, err)))
        return false;
    if (strcmp(edit->replacement, NONE) == 0)
        edit->replacement = "";
    return true;
}

static bool parse_edit(const char *line, size_t number, GecArena *arena, GecM2Edit *edit, GecError *err)
{
    char *span = gec_arena_strndup(arena, line + 1, strlen(line + 1), err);
    if (!span)
        return false;
    char *type = cut_at_first_bars(span);
    char *correction = type ? cut_at_first_bars(type) : NULL;
    char *annotator = correction ? cut_at_last_bars(correction) : NULL;
    char *comment = annotator ? cut_at_last_bars(correction) : NULL;
    if (!comment || !cut_at_last_bars(correction))
        return gec_fail(err, "an edit has six fields: "
                             "A start end|||type|||correction|||REQUIRED|||-NONE-|||annotator");
    *edit = (GecM2Edit){.type = type, .line = number};
    if (!take_int(&span, &edit->start) || !take_int(&span, &edit->end) || !gec_is_blank(span))
        return gec_fail(err, "an edit's span must be two whole numbers, as in 'A 2 3'");
    if (!take_int(&annotator, &edit->annotator) || !gec_is_blank(annotator))
        return gec_fail(err, "an edit's last field, the annotator, must be a whole number");
    return set_correction(edit, correction, strcmp(comment, LITERAL) == 0, arena, err);
}

// The next line that is not blank, or NULL.
static const char *peek(GecM2Reader *reader)
{
    while (reader->n_used < reader->lines.count && gec_is_blank(reader->lines.items[reader->n_used]))
        reader->n_used++;
    return reader->n_used < reader->lines.count ? reader->lines.items[reader->n_used] : NULL;
}

static bool add_edit_line(GecM2Block *block, const char *line, size_t number, GecArena *arena, GecError *err)
{

    if (block->edits.count == MAX_EDITS)
        return gec_fail(err, "the sentence has more than the limit of %d edits", MAX_EDITS);
    GecM2Edit *edit = GEC_PUSH(arena, &block->edits, err);
    return edit && parse_edit(line, number, arena, edit, err);
}

bool gec_m2_is_target_line(const char *line)
{
    const char *end = line + (*line == 'T' ? 1 + strspn(line + 1, "0123456789") : 0);
    return end - line > 1 && (*end == ' ' || strncmp(end, "-A", 2) == 0);
}

// ChERRANT's edit for a sentence that its annotator could not correct.
static bool is_given_up(const GecM2Edit *edit)
{
    return edit->start == -1 && strcmp(edit->type, "NA") == 0;
}

bool gec_m2_reader_next(GecM2Reader *reader, GecArena *arena, GecM2Block *block, GecError *err)
{
    const char *line = peek(reader);
    *block = (GecM2Block){0};
    if (!line)
        return true;
    block->line = reader->line_offset + ++reader->n_used;
    if (!has_tag(line, 'S'))
        return gec_fail(err,
                        "%s:%zu: this is not M2, where 'S sentence' lines are followed by 'A edit' lines",
                        reader->name, block->line);
    if (!gec_words_split(line + 1, arena, &block->source, err))
        return false;
    bool was_given_up = false;
    for (size_t number = block->line + 1;
         (line = peek(reader)) && (has_tag(line, 'A') || gec_m2_is_target_line(line)); number++) {
        if (reader->line_offset + ++reader->n_used != number)
            return gec_fail(err, "%s:%zu: an empty line parts this edit from its 'S' line", reader->name,
                            reader->line_offset + reader->n_used);
        if (has_tag(line, 'A') && !add_edit_line(block, line, number, arena, err))
            return gec_fail_within(err, "%s:%zu", reader->name, number);
        if (block->edits.count && is_given_up(&block->edits.items[block->edits.count - 1])) {
            block->edits.count--;
            was_given_up = true;
        }
    }
    block->is_unannotated = was_given_up && !block->edits.count;
    return true;
}

bool gec_m2_parse(GecLines lines, const char *name, GecArena *arena, GecM2 *m2, GecError *err)
{
    *m2 = (GecM2){.name = gec_arena_printf(arena, err, "%s", name)};
    GecM2Reader reader = {.lines = lines, .name = name};
    while (m2->name && peek(&reader)) {
        GecM2Block *block = GEC_PUSH(arena, &m2->blocks, err);
        if (!block || !gec_m2_reader_next(&reader, arena, block, err))
            return false;
    }
    return m2->name;
}

bool gec_m2_read(const char *path, GecArena *arena, GecM2 *m2, GecError *err)
{
    GecLines lines;
    return gec_lines_read(path, arena, &lines, err) &&
           gec_m2_parse(lines, gec_input_name(path), arena, m2, err);
}

bool gec_m2_is_source_line(const char *line)
{
    return line[0] == 'S' && (line[1] == ' ' || !line[1]);
}

GecM2Block *gec_m2_add_source(GecM2 *m2, const char *text, size_t line, GecArena *arena, GecError *err)
{
    GecM2Block *block = GEC_PUSH(arena, &m2->blocks, err);
    if (!block || !gec_words_split(text, arena, &block->source, err))
        return NULL;
    block->line = line;
    return block;
}

bool gec_m2_add_edit(GecM2Block *block, GecM2Edit edit, GecArena *arena, GecError *err)
{
    GecM2Edit *slot = GEC_PUSH(arena, &block->edits, err);
    if (slot)
        *slot = edit;
    return slot;
}

bool gec_m2_is_noop(const GecM2Edit *edit)
{
    return strcmp(edit->type, "noop") == 0;
}

bool gec_m2_is_uncorrected(const GecM2Edit *edit)
{
    return strcmp(edit->type, "UNK") == 0 || strcmp(edit->type, "Um") == 0;
}

bool gec_m2_span_fits(const GecM2Block *block, const GecM2Edit *edit)
{
    return edit->start >= 0 && edit->start <= edit->end && (size_t)edit->end <= block->source.count;
}

bool gec_m2_edits_overlap(const GecM2Edit *a, const GecM2Edit *b)
{
    return a->annotator == b->annotator && a->start < b->end && b->start < a->end;
}

bool gec_m2_annotators(const GecM2Block *block, GecArena *arena, GecM2Annotators *annotators, GecError *err)
{
    *annotators = (GecM2Annotators){0};
    for (size_t i = 0; i < GEC_MAX(block->edits.count, 1); i++) {
        int annotator = block->edits.count ? block->edits.items[i].annotator : 0;
        size_t at = 0;
        while (at < annotators->count && annotators->items[at] != annotator)
            at++;
        int *slot = at < annotators->count ? &annotators->items[at] : GEC_PUSH(arena, annotators, err);
        if (!slot)
            return false;
        *slot = annotator;
    }
    return true;
}

bool gec_m2_has_annotator(const GecM2Block *block, int annotator)
{
    for (size_t i = 0; i < block->edits.count; i++)
        if (block->edits.items[i].annotator == annotator)
            return true;
    return !block->edits.count && annotator == 0;
}

int gec_m2_first_annotator(const GecM2Block *block)
{
    int first = block->edits.count ? INT_MAX : 0;
    for (size_t i = 0; i < block->edits.count; i++)
        first = GEC_MIN(first, block->edits.items[i].annotator);
    return first;
}

// Insertions at one position keep their order in the file.
static int by_position(const void *left, const void *right)
{
    const GecM2Edit *a = *(const GecM2Edit *const *)left, *b = *(const GecM2Edit *const *)right;
    if (a->start != b->start)
        return a->start - b->start;
    return a->end != b->end ? a->end - b->end : (a > b) - (a < b);
}

static const char *replacement_of(const GecM2Edit *edit)
{
    return edit->replacement ? edit->replacement : edit->correction;
}

typedef GEC_LIST(const char *) WordList;

static bool append(WordList *list, GecWords words, size_t start, size_t end, GecArena *arena, GecError *err)
{
    if (!gec_arena_reserve(arena, &list->items, &list->capacity, list->count + end - start,
                           sizeof *list->items, err))
        return false;
    for (size_t i = start; i < end; i++)
        list->items[list->count++] = words.items[i];
    return true;
}

bool gec_m2_apply(const GecM2Block *block, int annotator, const char *name, GecArena *arena,
                  GecWords *corrected, GecError *err)
{
    const GecM2Edit **edits = GEC_NEW(arena, const GecM2Edit *, block->edits.count, err);
    if (!edits)
        return false;
    size_t n_edits = 0;
    for (size_t i = 0; i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (edit->annotator != annotator || gec_m2_is_noop(edit))
            continue;
        if (!gec_m2_span_fits(block, edit))
            return gec_fail(err, "%s:%zu: the span %d %d does not fit its sentence of %zu words", name,
                            edit->line, edit->start, edit->end, block->source.count);
        if (!gec_m2_is_uncorrected(edit))
            edits[n_edits++] = edit;
    }
    qsort(edits, n_edits, sizeof *edits, by_position);

    WordList words = {0};
    int n_used = 0;
    for (size_t i = 0; i < n_edits; i++) {
        const GecM2Edit *edit = edits[i];
        if (i && edit->start < n_used) {
            const GecM2Edit *last = edits[i - 1];
            if (edit->start == last->start && edit->end == last->end &&
                strcmp(replacement_of(edit), replacement_of(last)) == 0)
                continue;
            return gec_fail(err, "%s:%zu: this edit overlaps the one on line %zu, so both cannot be applied",
                            name, edit->line, last->line);
        }
        GecWords replacement;
        if (!append(&words, block->source, n_used, edit->start, arena, err) ||
            !gec_words_split(replacement_of(edit), arena, &replacement, err) ||
            !append(&words, replacement, 0, replacement.count, arena, err))
            return false;
        n_used = edit->end;
    }
    if (!append(&words, block->source, n_used, block->source.count, arena, err))
        return false;
    *corrected = (GecWords){words.items, words.count};
    return true;
}

static void write_edit(FILE *stream, const GecM2Edit *edit)
{
    const char *text = edit->correction;
    bool looks_like_markup =
        strstr(text, "||") || strcmp(text, NONE) == 0 || (*text && text[strlen(text) - 1] == '|');
    bool is_literal = looks_like_markup && !gec_m2_is_noop(edit) && strcmp(replacement_of(edit), text) == 0;
    fprintf(stream, "A %d %d|||%s|||%s|||REQUIRED|||%s|||%d\n", edit->start, edit->end, edit->type, text,
            is_literal ? LITERAL : NONE, edit->annotator);
}

void gec_m2_write_block(FILE *stream, const GecM2Block *block)
{
    fputs("S ", stream);
    for (size_t i = 0; i < block->source.count; i++)
        fprintf(stream, "%s%s", i ? " " : "", block->source.items[i]);
    fputc('\n', stream);
    for (size_t i = 0; i < block->edits.count; i++)
        write_edit(stream, &block->edits.items[i]);
    if (!block->edits.count)
        write_edit(stream, &(GecM2Edit){.start = -1, .end = -1, .type = "noop", .correction = NONE});
    fputc('\n', stream);
}
