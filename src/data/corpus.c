#include "data/corpus.h"

#include <string.h>
#include <strings.h>

#include "base/lines.h"
#include "data/labels.h"
#include "data/m2.h"

typedef struct {
    const GecCorpusSpec *spec;
    GecArena *arena, *file_arena, *pair_arena; // lasting for the caller, for this corpus and for one pair
    GecPairs *pairs;
    GecCorpusCounts *counts;
} Reading;

// Leaves `labels` to be marked, or with NULL labels if the pair was dropped. `target` may be NULL.
static bool add_pair(const Reading *reading, GecWords source, const GecWords *target, GecLabels *labels,
                     GecError *err)
{
    *labels = (GecLabels){.n_words = source.count, .drop_final_insert = reading->spec->drop_final_insert};
    reading->counts->n_read++;
    if (!source.count || (target && !target->count)) {
        reading->counts->n_empty++;
        return true;
    }
    GecPair *pair = GEC_PUSH(reading->arena, reading->pairs, err);
    if (!pair || !(labels->is_wrong = GEC_NEW(reading->arena, bool, source.count, err)))
        return false;
    *pair = (GecPair){.is_wrong = labels->is_wrong, .n_words = (int)source.count};
    if (!(pair->source = gec_words_join(source, reading->arena, err)) ||
        (target && !(pair->target = gec_words_join(*target, reading->arena, err))))
        return false;
    reading->counts->n_unchanged += target && strcmp(pair->source, pair->target) == 0;
    return true;
}

static bool add_texts(const Reading *reading, const char *source_text, const char *target_text, GecError *err)
{
    GecArena *scratch = reading->pair_arena;
    gec_arena_reset(scratch);
    GecWords source, target;
    GecLabels labels;
    return gec_words_split(source_text, scratch, &source, err) &&
           gec_words_split(target_text, scratch, &target, err) &&
           add_pair(reading, source, &target, &labels, err) &&
           (!labels.is_wrong || gec_labels_mark_differences(&labels, source, target, scratch, err));
}

static bool add_block(const Reading *reading, const GecM2Block *block, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    GecWords target;
    GecLabels labels;
    if (!gec_m2_apply(block, spec->annotator, spec->path, reading->pair_arena, &target, err) ||
        !add_pair(reading, block->source, &target, &labels, err))
        return false;
    for (size_t i = 0; labels.is_wrong && i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (edit->annotator != spec->annotator || gec_m2_is_noop(edit))
            continue;
        if (!gec_m2_span_fits(block, edit))
            return gec_fail(err, "%s:%zu: the edit lies outside its sentence", spec->path, edit->line);
        gec_labels_mark_edit(&labels, edit->start, edit->end);
    }
    return true;
}

static bool read_m2(const Reading *reading, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    *reading->counts = (GecCorpusCounts){.format = "M2", .has_targets = true};
    GecM2Reader *reader = gec_m2_reader_open(spec->path, err);
    bool ok = reader, has_edits = false, has_annotator = false;
    GecM2Block block;
    while (ok && (ok = gec_m2_reader_next(reader, reading->pair_arena, &block, err)) && block.line) {
        has_edits |= block.edits.count > 0;
        has_annotator |= block.edits.count && gec_m2_has_annotator(&block, spec->annotator);
        ok = add_block(reading, &block, err);
        gec_arena_reset(reading->pair_arena);
    }
    gec_m2_reader_close(reader);
    if (ok && has_edits && !has_annotator)
        return gec_fail(err,
                        "%s has no edits by annotator %d; the last field of an 'A' line is the annotator",
                        spec->path, spec->annotator);
    return ok;
}

static bool read_parallel(const Reading *reading, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    *reading->counts = (GecCorpusCounts){.format = "parallel text", .has_targets = true};
    GecLines sources, targets;
    if (!gec_lines_read(spec->path, reading->file_arena, &sources, err) ||
        !gec_lines_read(spec->target_path, reading->file_arena, &targets, err))
        return false;
    gec_lines_drop_surplus_blanks(&sources, targets.count);
    gec_lines_drop_surplus_blanks(&targets, sources.count);
    if (sources.count != targets.count)
        return gec_fail(err, "%s has %zu lines but %s has %zu; they must pair up", spec->path, sources.count,
                        spec->target_path, targets.count);
    for (size_t i = 0; i < sources.count; i++)
        if (!add_texts(reading, sources.items[i], targets.items[i], err))
            return false;
    return true;
}

typedef struct {
    char *left, *right;
    size_t line;
} Row;

typedef GEC_LIST(Row) Rows;

// Whether the field is one of the words in " a b c ", but for letter case and spaces around it.
static bool is_among(const char *field, const char *words)
{
    char word[24], padded[sizeof word + 2], more;
    if (sscanf(field, "%23s %c", word, &more) != 1)
        return false;
    snprintf(padded, sizeof padded, " %s ", word);
    return strcasestr(words, padded);
}

static bool drop_header(const char *path, Rows *rows, GecError *err)
{
    static const char LEFT[] =
        " source src original orig input text sentence incorrect wrong error erroneous noisy token word ";
    static const char RIGHT[] =
        " target tgt trg corrected correction correct cor output reference ref clean label tag ";
    const Row *first = rows->items;
    if (is_among(first->left, RIGHT) && is_among(first->right, LEFT))
        return gec_fail(err, "%s:%zu: this header puts the correction first; swap the columns", path,
                        first->line);
    if (is_among(first->left, LEFT) && is_among(first->right, RIGHT)) {
        rows->items++;
        rows->count--;
    }
    return true;
}

// The lines that are not blank.
static bool read_rows(const Reading *reading, Rows *rows, GecError *err)
{
    const char *path = reading->spec->path;
    GecLines lines;
    if (!gec_lines_read(path, reading->file_arena, &lines, err) ||
        !(rows->items = GEC_NEW(reading->file_arena, Row, lines.count, err)))
        return false;
    for (size_t i = 0; i < lines.count; i++) {
        char *rest = lines.items[i];
        if (gec_is_blank(rest))
            continue;
        Row *row = &rows->items[rows->count++];
        row->line = i + 1;
        row->left = strsep(&rest, "\t");
        row->right = strsep(&rest, "\t");
        if (!row->right)
            return gec_fail(err, "%s:%zu: the line has no tab; %s", path, row->line,
                            rows->count > 1 ? "each needs two columns"
                                            : "a corpus is M2, source<TAB>target, or two parallel files");
        if (rest && !gec_is_blank(rest))
            return gec_fail(err,
                            "%s:%zu: the line has more than two columns; keep source<TAB>target (cut -f)",
                            path, row->line);
    }
    return true;
}

// As spreadsheets write a field: in quotes, with those inside doubled.
static bool is_quoted(const char *field)
{
    if (field[0] != '"')
        return false;
    const char *quote = strchr(field + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote && !quote[1];
}

static void unquote(char *field)
{
    if (!is_quoted(field))
        return;
    char *end = field;
    for (field++; field[1]; field += *field == '"' ? 2 : 1)
        *end++ = *field;
    *end = '\0';
}

// Spreadsheets and pandas quote the fields that hold a quotation mark, or else all of them.
static void undo_quoting(const Rows *rows)
{
    bool has_doubled = false, are_all_quoted = true;
    for (size_t i = 0; i < rows->count; i++) {
        const Row *row = &rows->items[i];
        bool left = is_quoted(row->left), right = is_quoted(row->right);
        are_all_quoted &= left && right && row->left[1] != ' '; // tokenised speech starts so
        has_doubled |= (left && strstr(row->left + 1, "\"\"")) || (right && strstr(row->right + 1, "\"\""));
    }
    for (size_t i = 0; (has_doubled || are_all_quoted) && i < rows->count; i++) {
        unquote(rows->items[i].left);
        unquote(rows->items[i].right);
    }
}

static bool add_pair_rows(const Reading *reading, const Rows *rows, GecError *err)
{
    *reading->counts = (GecCorpusCounts){.format = "TSV", .has_targets = true};
    for (size_t i = 0; i < rows->count; i++)
        if (!add_texts(reading, rows->items[i].left, rows->items[i].right, err))
            return false;
    return true;
}

// MultiGED writes a quotation mark as \".
static void unescape_quotes(char *token)
{
    char *end = token;
    for (; *token; token++)
        if (token[0] != '\\' || token[1] != '"')
            *end++ = *token;
    *end = '\0';
}

static bool add_labelled_sentence(const Reading *reading, const Row *rows, size_t count, GecError *err)
{
    gec_arena_reset(reading->pair_arena);
    GecWords source = {GEC_NEW(reading->pair_arena, const char *, count, err), count};
    if (!source.items)
        return false;
    for (size_t i = 0; i < count; i++) {
        unescape_quotes(rows[i].left);
        GecWords token;
        if (!gec_words_split(rows[i].left, reading->pair_arena, &token, err))
            return false;
        if (token.count != 1 || !is_among(rows[i].right, " c i "))
            return gec_fail(err, "%s:%zu: a line of labels is one word, a tab, and c or i",
                            reading->spec->path, rows[i].line);
        source.items[i] = token.items[0];
    }
    GecLabels labels;
    if (!add_pair(reading, source, NULL, &labels, err))
        return false;
    for (size_t i = 0; i < count; i++)
        labels.is_wrong[i] = is_among(rows[i].right, " i ");
    return true;
}

// A blank line, which shows as a gap in the rows' numbers, ends a sentence.
static bool add_label_rows(const Reading *reading, const Rows *rows, GecError *err)
{
    *reading->counts = (GecCorpusCounts){.format = "GED labels"};
    for (size_t start = 0, end = 1; end <= rows->count; end++) {
        if (end < rows->count && rows->items[end].line == rows->items[end - 1].line + 1)
            continue;
        if (!add_labelled_sentence(reading, rows->items + start, end - start, err))
            return false;
        start = end;
    }
    return true;
}

static bool read_table(const Reading *reading, GecError *err)
{
    Rows rows = {0};
    const char *path = reading->spec->path;
    if (!read_rows(reading, &rows, err))
        return false;
    undo_quoting(&rows);
    if (rows.count && !drop_header(path, &rows, err))
        return false;
    size_t n_left_labels = 0, n_right_labels = 0;
    for (size_t i = 0; i < rows.count; i++) {
        n_left_labels += is_among(rows.items[i].left, " c i ");
        n_right_labels += is_among(rows.items[i].right, " c i ");
    }
    if (2 * n_right_labels > rows.count)
        return add_label_rows(reading, &rows, err);
    if (2 * n_left_labels > rows.count)
        return gec_fail(err, "%s has its labels before its words; swap the columns", path);
    return add_pair_rows(reading, &rows, err);
}

// The first line that is not blank, or "".
static const char *read_first_line(const char *path, GecArena *arena, GecError *err)
{
    if (!gec_input_can_be_reread(path)) {
        gec_error_set(err, "%s is a folder or a pipe; a corpus must be a file", gec_input_name(path));
        return NULL;
    }
    GecLineReader *reader = gec_line_reader_open(path, err);
    GecLine line;
    bool ok = reader;
    while (ok && (ok = gec_line_reader_next(reader, &line, err)) && line.text && gec_is_blank(line.text))
        continue;
    const char *text = ok ? gec_arena_printf(arena, err, "%s", line.text ? line.text : "") : NULL;
    gec_line_reader_close(reader);
    return text;
}

static bool read_any_format(const Reading *reading, GecError *err)
{
    const GecCorpusSpec *spec = reading->spec;
    const char *first = read_first_line(spec->path, reading->file_arena, err);
    if (!first)
        return false;
    if (spec->target_path)
        return read_first_line(spec->target_path, reading->file_arena, err) && read_parallel(reading, err);
    bool is_m2 =
        (gec_m2_is_source_line(first) && !strchr(first, '\t')) || (first[0] == 'A' && strstr(first, "|||"));
    return is_m2 ? read_m2(reading, err) : read_table(reading, err);
}

bool gec_corpus_read(const GecCorpusSpec *spec, GecArena *arena, GecPairs *pairs, GecCorpusCounts *counts,
                     GecError *err)
{
    size_t n_before = pairs->count;
    Reading reading = {spec, arena, gec_arena_new(err), gec_arena_new(err), pairs, counts};
    bool ok = reading.file_arena && reading.pair_arena && read_any_format(&reading, err);
    if (ok && pairs->count == n_before)
        ok = gec_fail(err, "%s holds no sentence%s", spec->path,
                      counts->n_read ? " with both its sides" : "s");
    if (!ok && pairs->count > n_before) {
        memset(pairs->items + n_before, 0, (pairs->count - n_before) * sizeof *pairs->items);
        pairs->count = n_before;
    }
    gec_arena_free(reading.file_arena);
    gec_arena_free(reading.pair_arena);
    return ok;
}
