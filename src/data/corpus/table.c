#include "data/corpus/table.h"

#include <ctype.h>
#include <string.h>

#include "data/corpus/header.h"

typedef struct {
    const GecInput *input;
    GecTableOptions options;
    GecArena *arena;
    GecTableRows rows; // after the header
    size_t source, label;
    size_t n_named; // columns of the header; those after them hold corrections, if they follow the source
    bool is_correction[GEC_MAX_COLUMNS];
    GecTable *table;
} Reading;

static char *trimmed(char *cell)
{
    for (size_t length = strlen(cell); length && isspace((unsigned char)cell[length - 1]);)
        cell[--length] = '\0';
    return cell + strspn(cell, " ");
}

static bool is_label(const char *cell)
{
    cell += strspn(cell, " ");
    return *cell && strchr("ciCI", *cell) && gec_is_blank(cell + 1);
}

static bool is_number(const char *cell)
{
    cell += strspn(cell, " ");
    return isdigit((unsigned char)*cell) && gec_is_blank(cell + strspn(cell, "0123456789"));
}

static bool has_label_first(const GecTableRow *row)
{
    return row->count > 1 && is_label(row->cells[0]);
}

static bool has_label_second(const GecTableRow *row)
{
    return row->count > 1 && is_label(row->cells[1]);
}

static bool has_number_and_text(const GecTableRow *row)
{
    return row->count == 2 && is_number(row->cells[0]) && !is_number(row->cells[1]);
}

static bool has_id_and_count(const GecTableRow *row)
{
    return row->count > 2 && is_number(row->cells[0]) && is_number(row->cells[1]);
}

// One ASCII word, such as "12" or "dev-12"; without a digit, one far too short to be the next cell's source.
static bool has_id(const GecTableRow *row)
{
    const char *id = row->cells[0], *end = id;
    while (isgraph((unsigned char)*end))
        end++;
    return row->count > 2 && end > id && !*end &&
           (strpbrk(id, "0123456789") || strlen(row->cells[1]) > 3 * strlen(id) + 8);
}

static bool has_text_from(const GecTableRow *row, size_t column)
{
    return row->count > column &&
           !gec_row_is_blank(&(GecTableRow){row->cells + column, row->count - column, 0});
}

static bool has_third_column(const GecTableRow *row)
{
    return has_text_from(row, 2);
}

static bool most_rows(const Reading *reading, bool (*have)(const GecTableRow *))
{
    size_t n_rows = 0, n_having = 0;
    for (size_t i = 0; i < reading->rows.count; i++) {
        n_rows += !gec_row_is_blank(&reading->rows.items[i]);
        n_having += have(&reading->rows.items[i]);
    }
    return 2 * n_having > n_rows;
}

// The comma or, as in much of Europe, the semicolon, if the first line is a header with it; otherwise 0.
static char separator_of_header(const GecInput *input, GecArena *arena)
{
    GecInput first = {input->name, {(char *[]){(char *)gec_input_first_text(input)}, 1, 1}};
    GecTableRows rows;
    for (const char *separator = ",;"; *separator; separator++)
        if (gec_rows_of_csv(&first, *separator, arena, &rows, &(GecError){0}) && rows.count &&
            gec_row_is_header(rows.items))
            return *separator;
    return 0;
}

static bool read_rows(Reading *reading, GecError *err)
{
    const GecInput *input = reading->input;
    GecFormat *format = &reading->table->format;
    bool may_be_csv = *format == GEC_FORMAT_CSV || !gec_input_has_columns(input);
    char separator = may_be_csv && *format != GEC_FORMAT_TSV ? separator_of_header(input, reading->arena) : 0;
    if (*format == GEC_FORMAT_UNKNOWN && separator)
        *format = GEC_FORMAT_CSV;
    if (separator || *format == GEC_FORMAT_CSV)
        return gec_rows_of_csv(input, separator ? separator : ',', reading->arena, &reading->rows, err);
    return (reading->options.may_be_text && may_be_csv) ||
           gec_rows_of_tsv(input, reading->arena, &reading->rows, err);
}

static bool read_header(Reading *reading, GecError *err)
{
    const GecTableRow *row = reading->rows.items, *end = row + reading->rows.count;
    while (row < end && gec_row_is_blank(row))
        row++;
    if (row == end || !gec_row_is_header(row))
        return true;
    reading->rows = (GecTableRows){(GecTableRow *)row + 1, end - row - 1, 0};
    reading->n_named = row->count;
    size_t n_sources = 0, n_corrections = 0;
    for (size_t i = row->count; i-- > 0;) {
        GecColumn column = gec_column_named(row->cells[i]);
        n_corrections += reading->is_correction[i] = column == GEC_COLUMN_CORRECTION;
        n_sources += column == GEC_COLUMN_SOURCE;
        reading->source = column == GEC_COLUMN_SOURCE ? i : reading->source;
        reading->label = column == GEC_COLUMN_LABEL ? i : reading->label;
    }
    if (!n_corrections && reading->source == 0 && reading->label == 1 &&
        !most_rows(reading, has_label_second))
        reading->is_correction[1] = true; // "text" and "label", as data sets name pairs
    else if (!n_corrections)
        reading->table->format = GEC_FORMAT_LABELS;
    return n_sources == 1 || gec_fail(err,
                                      "%s:%zu: several of the header's names could mean the source; call one "
                                      "'source' and rename the rest",
                                      reading->input->name, row->line);
}

static bool choose_format(Reading *reading, GecError *err)
{
    const char *name = reading->input->name;
    GecFormat *format = &reading->table->format;
    bool is_open = *format == GEC_FORMAT_UNKNOWN || *format == GEC_FORMAT_CSV;
    if (is_open && reading->source == 0 && most_rows(reading, has_label_second))
        *format = GEC_FORMAT_LABELS;
    if (!reading->n_named && *format != GEC_FORMAT_LABELS) {
        bool has_count = *format == GEC_FORMAT_NLPCC || (is_open && most_rows(reading, has_id_and_count));
        reading->source =
            has_count ? 2 : *format == GEC_FORMAT_MUCGEC || (is_open && most_rows(reading, has_id));
        if (reading->source)
            *format = has_count ? GEC_FORMAT_NLPCC : *format == GEC_FORMAT_CSV ? *format : GEC_FORMAT_MUCGEC;
        else if (reading->options.may_be_text)
            *format = GEC_FORMAT_TEXT;
        else if (is_open && most_rows(reading, has_label_first) && reading->rows.count > 1)
            return gec_fail(err, "%s has its labels before its words; swap the columns", name);
        else if (is_open && most_rows(reading, has_number_and_text))
            return gec_fail(err, "%s has ids and sentences, but no column of corrections", name);
    }
    if (*format == GEC_FORMAT_UNKNOWN)
        *format = GEC_FORMAT_TSV;
    return true;
}

static bool read_reference(const Reading *reading, const GecTableRow *row, GecReference *reference,
                           GecError *err)
{
    const char **texts = GEC_NEW(reading->arena, const char *, row->count, err);
    if (!texts)
        return false;
    const char *source = reading->source < row->count ? trimmed(row->cells[reading->source]) : NULL;
    size_t n_columns = 0, n_kept = 0;
    for (size_t i = 0; source && i < row->count; i++) {
        if (i < reading->n_named ? !reading->is_correction[i] : i <= reading->source)
            continue;
        bool is_padding = n_columns++ && !*row->cells[i];
        const char *text = trimmed(row->cells[i]);
        if (!is_padding && strcmp(text, GEC_CANNOT_ANNOTATE) != 0)
            texts[(n_kept = n_columns) - 1] = strcmp(text, GEC_NO_ERROR) == 0 ? source : text;
    }
    if (source && !n_columns && reading->table->format == GEC_FORMAT_NLPCC) // nobody corrected it
        texts[n_columns++] = source, n_kept++;
    *reference = (GecReference){source, {texts, n_kept}, row->line};
    if (n_columns)
        return true;
    if (row->count > 1 || reading->table->format == GEC_FORMAT_CSV)
        return gec_fail(err, "the row has no column for a correction");
    return gec_fail(err, "the line has no tab; %s",
                    row > reading->rows.items || reading->n_named
                        ? "each needs a source and a correction"
                        : "a corpus is M2, source<TAB>target, CSV with a header, or parallel files");
}

static bool read_references(const Reading *reading, GecError *err)
{
    GecTable *table = reading->table;
    GecReferences *references = &table->references;
    if (!(references->items = GEC_NEW(reading->arena, GecReference, reading->rows.count, err)))
        return false;
    size_t width = reading->n_named                                          ? reading->n_named
                   : reading->source || most_rows(reading, has_third_column) ? GEC_MAX_COLUMNS
                                                                             : 2;
    for (size_t i = 0; i < reading->rows.count; i++) {
        const GecTableRow *row = &reading->rows.items[i];
        if (reading->source && gec_row_is_blank(row))
            continue;
        if (!read_reference(reading, row, &references->items[references->count++], err))
            return gec_fail_within(err, "%s:%zu", reading->input->name, row->line);
        if (!table->stray_line && has_text_from(row, width))
            table->stray_line = row->line;
    }
    return true;
}

// MultiGED writes a quotation mark as \".
static char *unescaped(char *token)
{
    char *end = token;
    for (const char *from = token; *from; from++)
        if (from[0] != '\\' || from[1] != '"')
            *end++ = *from;
    *end = '\0';
    return token;
}

static bool is_one_word(const char *text)
{
    bool has_space = !*text;
    while (*text)
        has_space |= gec_is_space(gec_utf8_next(&text));
    return !has_space;
}

static bool add_label(const Reading *reading, const GecTableRow *row, GecM2Block *block, GecError *err)
{
    bool is_whole = row->count > GEC_MAX(reading->source, reading->label);
    const char *word = is_whole ? unescaped(trimmed(row->cells[reading->source])) : "";
    const char *label = is_whole ? trimmed(row->cells[reading->label]) : "";
    if (reading->options.takes_any_label ? !*word || !*label : !is_one_word(word) || !is_label(label))
        return gec_fail(err, "%s:%zu: a line of labels is one word, a tab, and c or i", reading->input->name,
                        row->line);
    if (!is_label(label) && !reading->table->n_odd_labels++)
        reading->table->first_odd_line = row->line;
    int at = (int)block->source.count++;
    block->source.items[at] = word;
    return strcasecmp(label, "i") != 0 ||
           gec_m2_add_edit(block, (GecM2Edit){at, at + 1, "UNK", word, .line = row->line}, reading->arena,
                           err);
}

// A sentence ends at a blank row, or at a blank line, which shows as a gap in the rows' numbers.
static bool read_labels(const Reading *reading, GecError *err)
{
    GecM2 *labels = &reading->table->labels;
    const char **words = GEC_NEW(reading->arena, const char *, reading->rows.count, err);
    GecM2Block *block = NULL;
    for (size_t i = 0; words && i < reading->rows.count; i++) {
        const GecTableRow *row = &reading->rows.items[i];
        if (gec_row_is_blank(row))
            continue;
        if (!block || row->line != block->line + block->source.count) {
            if (!(block = GEC_PUSH(reading->arena, &labels->blocks, err)))
                return false;
            *block = (GecM2Block){.source.items = words + i, .line = row->line};
        }
        if (!add_label(reading, row, block, err))
            return false;
    }
    return words;
}

bool gec_table_read(const GecInput *input, GecTableOptions options, GecArena *arena, GecTable *table,
                    GecError *err)
{
    *table = (GecTable){options.format, .labels.name = input->name};
    Reading reading = {input, options, arena, .label = 1, .table = table};
    if (!read_rows(&reading, err) || !read_header(&reading, err) || !choose_format(&reading, err))
        return false;
    if (table->format == GEC_FORMAT_LABELS)
        return read_labels(&reading, err);
    return table->format == GEC_FORMAT_TEXT || read_references(&reading, err);
}

bool gec_reference_is_blank(const GecReference *reference)
{
    for (size_t i = 0; i < reference->corrections.count; i++)
        if (reference->corrections.items[i] && *reference->corrections.items[i])
            return false;
    return !*reference->source;
}
