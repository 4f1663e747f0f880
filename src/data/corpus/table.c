#include "data/corpus/table.h"

#include <ctype.h>
#include <string.h>

#include "data/corpus/columns.h"
#include "data/corpus/header.h"
#include "data/corpus/json_rows.h"
#include "data/corpus/resemblance.h"

typedef struct {
    const GecInput *input;
    GecTableOptions options;
    GecArena *arena;
    GecColumns columns;
    char separator; // of CSV
    size_t label;   // the column
    GecTable *table;
} Reader;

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

static bool most_rows(const Reader *reader, bool (*have)(const GecTableRow *))
{
    size_t n_rows = 0, n_having = 0;
    for (size_t i = 0; i < reader->columns.rows.count; i++) {
        n_rows += !gec_row_is_blank(&reader->columns.rows.items[i]);
        n_having += have(&reader->columns.rows.items[i]);
    }
    return 2 * n_having > n_rows;
}

// How well a separator cuts the first lines: best if it shows a header, and else by the rows of equal width.
static size_t rate_separator(const Reader *reader, char separator, bool *shows_header)
{
    enum { N_TRIED_LINES = 30 };
    size_t n_of_width[GEC_MAX_COLUMNS + 1] = {0}, most = 0;
    GecColumns tried = {.wanted = reader->options.columns};
    GecInput start = *reader->input;
    start.lines.count = GEC_MIN(start.lines.count, (size_t)N_TRIED_LINES);
    gec_rows_of_csv(&start, separator, reader->arena, &tried.rows,
                    &(GecError){0}); // it may end within a quote
    for (size_t i = 0; i < tried.rows.count; i++)
        if (tried.rows.items[i].count > 1 && ++n_of_width[tried.rows.items[i].count] > most)
            most++;
    gec_columns_find_header(&tried);
    *shows_header |= tried.header && tried.header->count > 1;
    return most + (tried.header && tried.header->count > 1 ? N_TRIED_LINES : 0);
}

// Much of Europe writes CSV with semicolons. Excel may name the separator in a first line.
static bool read_csv(Reader *reader, bool *is_csv, GecError *err)
{
    GecInput input = *reader->input;
    const char *first = input.lines.count ? input.lines.items[0] : "";
    bool is_named = strncasecmp(first, "sep=", 4) == 0 && first[4] && !first[5];
    bool shows_header = false;
    size_t with_commas = rate_separator(reader, ',', &shows_header);
    reader->separator = is_named                                                   ? first[4]
                        : rate_separator(reader, ';', &shows_header) > with_commas ? ';'
                                                                                   : ',';
    if (!(*is_csv |= is_named || shows_header))
        return true;
    if (!gec_rows_of_csv(&input, reader->separator, reader->arena, &reader->columns.rows, err))
        return false;
    reader->columns.rows.items += is_named;
    reader->columns.rows.count -= is_named;
    return true;
}

// Its first line with a tab may follow a title.
static bool has_header_with_tabs(const Reader *reader)
{
    enum { N_TRIED_LINES = 10 };
    GecColumns tried = {.wanted = reader->options.columns};
    GecInput start = *reader->input;
    start.lines.count = GEC_MIN(start.lines.count, (size_t)N_TRIED_LINES);
    gec_rows_of_tsv(&start, reader->arena, &tried.rows, &(GecError){0});
    gec_columns_find_header(&tried);
    return tried.header && tried.header->count > 1;
}

static bool read_rows(Reader *reader, GecError *err)
{
    const GecInput *input = reader->input;
    GecFormat *format = &reader->table->format;
    if (*format == GEC_FORMAT_JSON_PAIRS)
        return gec_rows_of_json(input, reader->arena, &reader->columns.rows,
                                &reader->columns.starts_with_header, err);
    bool has_tabs = gec_input_has_columns(input) || has_header_with_tabs(reader);
    bool is_csv = *format == GEC_FORMAT_CSV;
    if (*format != GEC_FORMAT_TSV && (is_csv || !has_tabs) && !read_csv(reader, &is_csv, err))
        return false;
    if (is_csv && *format == GEC_FORMAT_UNKNOWN)
        *format = GEC_FORMAT_CSV;
    reader->separator = is_csv ? reader->separator : '\0';
    return is_csv || (reader->options.may_be_text && !has_tabs) ||
           gec_rows_of_tsv(input, reader->arena, &reader->columns.rows, err);
}

static bool check_widths(const Reader *reader, GecError *err)
{
    GecTableRows rows = reader->columns.rows;
    const GecTableRow *first = reader->columns.header ? reader->columns.header : rows.items;
    for (const GecTableRow *row = rows.items; reader->separator && row < rows.items + rows.count; row++)
        if (row->count != first->count)
            return gec_fail(
                err, "%s:%zu: the row has %zu cells but the first has %zu; a cell with '%c' needs quotes",
                reader->input->name, row->line, row->count, first->count, reader->separator);
    return true;
}

static bool choose_by_header(Reader *reader, GecError *err)
{
    GecColumns *columns = &reader->columns;
    if (!gec_columns_by_header(columns, err))
        return false;
    for (size_t i = columns->header->count; i-- > 0;)
        reader->label = gec_column_named(columns->header->cells[i]) == GEC_COLUMN_LABEL ? i : reader->label;
    bool is_second = columns->source == 0 && reader->label == 1;
    if (!columns->n_corrections && is_second && !most_rows(reader, has_label_second))
        columns->corrections[columns->n_corrections++] = 1; // "text" and "label", as data sets name pairs
    else if (!columns->n_corrections || (is_second && most_rows(reader, has_label_second)))
        reader->table->format = GEC_FORMAT_LABELS;
    return true;
}

static bool choose_by_content(Reader *reader, GecError *err)
{
    const char *name = reader->input->name;
    GecFormat *format = &reader->table->format;
    bool is_open = *format == GEC_FORMAT_UNKNOWN || *format == GEC_FORMAT_CSV;
    if (is_open && most_rows(reader, has_label_second))
        *format = GEC_FORMAT_LABELS;
    if (*format == GEC_FORMAT_LABELS)
        return true;
    bool has_count = *format == GEC_FORMAT_NLPCC || (is_open && most_rows(reader, has_id_and_count));
    gec_columns_in_order(&reader->columns,
                         has_count ? 2
                                   : *format == GEC_FORMAT_MUCGEC || (is_open && most_rows(reader, has_id)));
    if (reader->columns.source)
        *format = has_count ? GEC_FORMAT_NLPCC : *format == GEC_FORMAT_CSV ? *format : GEC_FORMAT_MUCGEC;
    else if (reader->options.may_be_text)
        *format = GEC_FORMAT_TEXT;
    else if (is_open && most_rows(reader, has_label_first) && reader->columns.rows.count > 1)
        return gec_fail(err, "%s has its labels before its words; swap the columns", name);
    else if (is_open && most_rows(reader, has_number_and_text))
        return gec_fail(err, "%s has ids and sentences, but no column of corrections", name);
    return true;
}

static bool choose_columns(Reader *reader, GecError *err)
{
    GecColumns *columns = &reader->columns;
    GecFormat *format = &reader->table->format;
    gec_columns_find_header(columns);
    if (!check_widths(reader, err))
        return false;
    bool is_chosen = columns->wanted && columns->rows.count && *format != GEC_FORMAT_LABELS;
    if (!(is_chosen         ? gec_columns_as_wanted(columns, err)
          : columns->header ? choose_by_header(reader, err)
                            : choose_by_content(reader, err)))
        return false;
    *format = *format == GEC_FORMAT_UNKNOWN ? GEC_FORMAT_TSV : *format;
    return is_chosen || *format == GEC_FORMAT_LABELS || *format == GEC_FORMAT_TEXT ||
           gec_columns_check(columns, reader->arena, err);
}

typedef GEC_LIST(const char *) Texts;

static bool add_corrections(const Reader *reader, char *cell, const char *source, Texts *corrections,
                            GecError *err)
{
    GecWords texts = {(const char *[]){trimmed(cell)}, 1};
    if (*source != '[' && !gec_cell_texts(texts.items[0], reader->arena, &texts, err))
        return false;
    for (size_t i = 0; i < texts.count; i++) {
        const char *text = texts.items[i], **slot = GEC_PUSH(reader->arena, corrections, err);
        if (!slot)
            return false;
        bool is_given = !gec_is_blank(text) || reader->options.holds_output || !*source;
        if (is_given && strcmp(text, GEC_CANNOT_ANNOTATE) != 0)
            *slot = strcmp(text, GEC_NO_ERROR) == 0 ? source : text;
    }
    return true;
}

static bool fail_for_lack_of_cells(const Reader *reader, const GecTableRow *row, GecError *err)
{
    if (row->count > 1 || reader->table->format == GEC_FORMAT_CSV)
        return gec_fail(err, "the row has no column for a correction");
    return gec_fail(err, "the line has no tab; %s",
                    row > reader->columns.rows.items || reader->columns.header
                        ? "each needs a source and a correction"
                        : "a corpus is M2, source<TAB>target, CSV with a header, JSON, or parallel files");
}

static bool read_reference(const Reader *reader, const GecTableRow *row, GecReference *reference,
                           GecError *err)
{
    const GecColumns *columns = &reader->columns;
    if (columns->source >= row->count)
        return fail_for_lack_of_cells(reader, row, err);
    const char *source = trimmed(row->cells[columns->source]);
    Texts texts = {GEC_NEW(reader->arena, const char *, row->count, err), 0, row->count};
    size_t n_cells = 0;
    bool ok = texts.items;
    for (size_t i = 0; ok && i < columns->n_corrections; i++)
        if (columns->corrections[i] < row->count)
            ok = ++n_cells &&
                 add_corrections(reader, row->cells[columns->corrections[i]], source, &texts, err);
    for (size_t i = columns->first_further; ok && i < row->count; i++)
        ok = ++n_cells && add_corrections(reader, row->cells[i], source, &texts, err);
    if (ok && !n_cells && reader->table->format != GEC_FORMAT_NLPCC)
        return fail_for_lack_of_cells(reader, row, err);
    if (ok && !n_cells) // nobody found an error
        texts.items[texts.count++] = source;
    while (texts.count &&
           (!texts.items[texts.count - 1] || (texts.count > 1 && !*texts.items[texts.count - 1])))
        texts.count--;
    *reference = (GecReference){source, {texts.items, texts.count}, row->line};
    return ok;
}

// A row that is wider than the others has more corrections, or else a tab within a sentence.
static bool has_stray_tab(const GecReference *reference)
{
    for (size_t i = 0; i < reference->corrections.count; i++)
        if (reference->corrections.items[i] &&
            gec_resemblance(reference->source, reference->corrections.items[i]) < GEC_ALIKE)
            return true;
    return false;
}

static bool read_references(const Reader *reader, GecError *err)
{
    const GecColumns *columns = &reader->columns;
    GecReferences *references = &reader->table->references;
    if (!(references->items = GEC_NEW(reader->arena, GecReference, columns->rows.count, err)))
        return false;
    size_t width = columns->header                                          ? columns->header->count
                   : columns->source || most_rows(reader, has_third_column) ? GEC_MAX_COLUMNS
                                                                            : 2;
    for (size_t i = 0; i < columns->n_corrections; i++)
        width = GEC_MAX(width, columns->corrections[i] + 1);
    for (size_t i = 0; i < columns->rows.count; i++) {
        const GecTableRow *row = &columns->rows.items[i];
        if (columns->source && gec_row_is_blank(row))
            continue;
        GecReference *reference = &references->items[references->count++];
        if (!read_reference(reader, row, reference, err))
            return gec_fail_within(err, "%s:%zu", reader->input->name, row->line);
        if (has_text_from(row, width) && has_stray_tab(reference))
            return gec_fail(
                err, "%s:%zu: the line has more columns than the others; is there a tab within a sentence?",
                reader->input->name, row->line);
    }
    return (reader->options.holds_output || gec_check_not_shifted(*references, reader->input->name, err)) &&
           (reader->table->columns = gec_columns_describe(columns, reader->arena, err));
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

static bool add_label(const Reader *reader, const GecTableRow *row, GecM2Block *block, GecError *err)
{
    bool is_whole = row->count > GEC_MAX(reader->columns.source, reader->label);
    const char *word = is_whole ? unescaped(trimmed(row->cells[reader->columns.source])) : "";
    const char *label = is_whole ? trimmed(row->cells[reader->label]) : "";
    if (reader->options.takes_any_label ? !*word || !*label : !is_one_word(word) || !is_label(label))
        return gec_fail(err, "%s:%zu: a line of labels is one word, a tab, and c or i", reader->input->name,
                        row->line);
    if (!is_label(label) && !reader->table->n_odd_labels++)
        reader->table->first_odd_line = row->line;
    int at = (int)block->source.count++;
    block->source.items[at] = word;
    return strcasecmp(label, "i") != 0 ||
           gec_m2_add_edit(block, (GecM2Edit){at, at + 1, "UNK", word, .line = row->line}, reader->arena,
                           err);
}

// A sentence ends at a blank row, or at a blank line, which shows as a gap in the rows' numbers.
static bool read_labels(const Reader *reader, GecError *err)
{
    GecM2 *labels = &reader->table->labels;
    const char **words = GEC_NEW(reader->arena, const char *, reader->columns.rows.count, err);
    GecM2Block *block = NULL;
    for (size_t i = 0; words && i < reader->columns.rows.count; i++) {
        const GecTableRow *row = &reader->columns.rows.items[i];
        if (gec_row_is_blank(row))
            continue;
        if (!block || row->line != block->line + block->source.count) {
            if (!(block = GEC_PUSH(reader->arena, &labels->blocks, err)))
                return false;
            *block = (GecM2Block){.source.items = words + i, .line = row->line};
        }
        if (!add_label(reader, row, block, err))
            return false;
    }
    return words;
}

bool gec_table_read(const GecInput *input, GecTableOptions options, GecArena *arena, GecTable *table,
                    GecError *err)
{
    *table = (GecTable){options.format, .labels.name = input->name};
    Reader reader = {input,      options,
                     arena,      {input->name, options.columns, .holds_output = options.holds_output},
                     .label = 1, .table = table};
    if (!read_rows(&reader, err) || !choose_columns(&reader, err))
        return false;
    if (table->format == GEC_FORMAT_LABELS)
        return read_labels(&reader, err);
    return table->format == GEC_FORMAT_TEXT || read_references(&reader, err);
}

bool gec_reference_is_blank(const GecReference *reference)
{
    for (size_t i = 0; i < reference->corrections.count; i++)
        if (reference->corrections.items[i] && *reference->corrections.items[i])
            return false;
    return !*reference->source;
}
