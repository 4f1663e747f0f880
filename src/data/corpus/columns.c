#include "data/corpus/columns.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/even_sample.h"
#include "base/name.h"
#include "data/corpus/header.h"
#include "data/corpus/json_rows.h"
#include "data/corpus/resemblance.h"

enum { MAX_TITLE_ROWS = 10, N_SAMPLED_ROWS = 500, N_SHOWN_COLUMNS = 12, N_SHOWN_CHARS = 20 };

// One item of a list with commas.
typedef struct {
    const char *text;
    size_t length;
} Item;

static Item trim(const char *text, size_t length)
{
    for (; length && *text == ' '; length--)
        text++;
    while (length && text[length - 1] == ' ')
        length--;
    return (Item){text, length};
}

static Item next_item(const char **list)
{
    const char *start = *list, *end = strchrnul(start, ',');
    *list = *end ? end + 1 : NULL;
    return trim(start, end - start);
}

static bool is_number(Item item)
{
    return item.length && strspn(item.text, "0123456789") >= item.length;
}

// SIZE_MAX if the row has no such cell.
static size_t find_name(const GecTableRow *row, Item name)
{
    for (size_t i = 0; row && i < row->count; i++) {
        Item cell = trim(row->cells[i], strlen(row->cells[i]));
        if (cell.length == name.length && strncasecmp(cell.text, name.text, name.length) == 0)
            return i;
    }
    return SIZE_MAX;
}

static bool is_header(const GecTableRow *row, const char *wanted)
{
    for (const char *rest = wanted; rest;) {
        Item item = next_item(&rest);
        if (item.length && !is_number(item) && find_name(row, item) != SIZE_MAX)
            return true;
    }
    return gec_row_is_header(row);
}

static bool holds_a_pair(const GecTableRow *row)
{
    for (size_t i = 1; i < row->count; i++)
        if (!gec_is_blank(row->cells[i]) && gec_resemblance(row->cells[i - 1], row->cells[i]) >= GEC_ALIKE)
            return true;
    return false;
}

static void take_header(GecColumns *columns, size_t at)
{
    columns->header = &columns->rows.items[at];
    columns->rows = (GecTableRows){columns->rows.items + at + 1, columns->rows.count - at - 1, 0};
}

void gec_columns_find_header(GecColumns *columns)
{
    for (size_t at = 0, n_titles = 0; at < columns->rows.count && n_titles < MAX_TITLE_ROWS; at++) {
        const GecTableRow *row = &columns->rows.items[at];
        if (columns->starts_with_header || is_header(row, columns->wanted)) {
            take_header(columns, at);
            return;
        }
        if (holds_a_pair(row))
            return;
        n_titles += !gec_row_is_blank(row);
    }
}

static const GecTableRow *first_row(const GecColumns *columns)
{
    for (size_t i = 0; !columns->header && i < columns->rows.count; i++)
        if (!gec_row_is_blank(&columns->rows.items[i]))
            return &columns->rows.items[i];
    return columns->header;
}

static GecName shown(const char *cell)
{
    const char *end = cell;
    for (int i = 0; i < N_SHOWN_CHARS; i++)
        gec_utf8_next(&end);
    return gec_name("%.*s%s", (int)(end - cell), cell, *end ? "..." : "");
}

static bool fail_in_doubt(const GecColumns *columns, GecName doubt, GecError *err)
{
    const GecTableRow *row = first_row(columns);
    char list[N_SHOWN_COLUMNS * (sizeof(GecName) + 8)] = "";
    for (size_t i = 0, length = 0; row && i < GEC_MIN(row->count, (size_t)N_SHOWN_COLUMNS); i++)
        length += sprintf(list + length, "%s%zu '%s'", i ? ", " : "", i + 1, shown(row->cells[i]).text);
    return gec_fail(
        err, "%s:%zu: %s. The columns are %s. Choose among them with --columns SOURCE,CORRECTION (%s)",
        columns->name, row ? row->line : 1, doubt.text, list,
        columns->holds_output ? "--hyp-columns, if the gold is a table too" : "in a config, data.columns");
}

bool gec_columns_as_wanted(GecColumns *columns, GecError *err)
{
    size_t n_cells = 0, count = 0, chosen[GEC_MAX_COLUMNS];
    for (size_t i = 0; i < columns->rows.count; i++)
        n_cells = GEC_MAX(n_cells, columns->rows.items[i].count);
    for (const char *rest = columns->wanted; rest && count < GEC_MAX_COLUMNS; count++) {
        Item item = next_item(&rest);
        chosen[count] = is_number(item) ? strtoul(item.text, NULL, 10) - 1 : find_name(columns->header, item);
        if (chosen[count] >= n_cells)
            return fail_in_doubt(
                columns,
                gec_name("there is no column '%.*s'", (int)GEC_MIN(item.length, (size_t)60), item.text), err);
        if (count && chosen[count] == chosen[0])
            return fail_in_doubt(columns, gec_name("column %zu cannot be its own correction", chosen[0] + 1),
                                 err);
    }
    if (count < 2)
        return fail_in_doubt(columns, gec_name("name a source and at least one correction"), err);
    columns->source = chosen[0];
    columns->n_corrections = count - 1;
    memcpy(columns->corrections, chosen + 1, (count - 1) * sizeof *chosen);
    columns->first_further = GEC_MAX_COLUMNS;
    if (!columns->header && gec_row_may_be_header(columns->rows, chosen[0], chosen[1]))
        take_header(columns, 0);
    return true;
}

bool gec_columns_by_header(GecColumns *columns, GecError *err)
{
    const GecTableRow *header = columns->header;
    size_t counts[GEC_COLUMN_LABEL + 1] = {0};
    for (size_t i = 0; i < header->count; i++)
        counts[gec_column_named(header->cells[i])]++;
    if (counts[GEC_COLUMN_SOURCE] != 1)
        return fail_in_doubt(columns,
                             gec_name(counts[GEC_COLUMN_SOURCE]
                                          ? "several of the header's names could mean the source"
                                          : "no column is named as the source"),
                             err);
    bool has_other = counts[GEC_COLUMN_CORRECTION] || counts[GEC_COLUMN_REFERENCE];
    if (!columns->holds_output && counts[GEC_COLUMN_OUTPUT] && has_other)
        return fail_in_doubt(columns, gec_name("'output' could be a correction, or a system's output"), err);
    GecColumn output = counts[GEC_COLUMN_PREDICTION] ? GEC_COLUMN_PREDICTION
                       : counts[GEC_COLUMN_OUTPUT]   ? GEC_COLUMN_OUTPUT
                                                     : GEC_COLUMN_CORRECTION;
    for (size_t i = 0; i < header->count; i++) {
        GecColumn column = gec_column_named(header->cells[i]);
        if (column == GEC_COLUMN_SOURCE)
            columns->source = i;
        else if (columns->holds_output ? column == output
                                       : column >= GEC_COLUMN_CORRECTION && column <= GEC_COLUMN_OUTPUT)
            columns->corrections[columns->n_corrections++] = i;
    }
    columns->first_further = header->count;
    if (columns->n_corrections > 1 && columns->holds_output)
        return fail_in_doubt(columns, gec_name("several columns could be the system's output"), err);
    return columns->n_corrections || counts[GEC_COLUMN_LABEL] ||
           fail_in_doubt(columns,
                         gec_name("no column is named as %s",
                                  columns->holds_output ? "a system's output" : "a correction"),
                         err);
}

void gec_columns_in_order(GecColumns *columns, size_t source)
{
    columns->source = source;
    columns->first_further = source + 1;
}

static bool tally_column(const GecColumns *columns, size_t column, GecArena *arena, GecPairTally *tally,
                         GecError *err)
{
    *tally = (GecPairTally){0};
    for (size_t i = 0; i < columns->rows.count; i++) {
        const GecTableRow *row = &columns->rows.items[i];
        GecWords texts;
        if (!gec_is_sampled(i, columns->rows.count, N_SAMPLED_ROWS) ||
            row->count <= GEC_MAX(column, columns->source) || gec_is_mark(row->cells[column]))
            continue;
        if (!gec_cell_texts(row->cells[column], arena, &texts, err))
            return false;
        gec_pair_tally_add(tally, row->cells[columns->source], texts.count ? texts.items[0] : NULL);
    }
    return true;
}

static bool is_correction(const GecColumns *columns, size_t column)
{
    for (size_t i = 0; i < columns->n_corrections; i++)
        if (columns->corrections[i] == column)
            return true;
    return column >= columns->first_further;
}

// A system's output may be poor. But beside a column of unknown name, "target" is more likely the reference.
static bool check_output(const GecColumns *columns, GecArena *arena, GecError *err)
{
    const GecTableRow *header = columns->header;
    bool is_sure =
        !header || gec_column_named(header->cells[columns->corrections[0]]) != GEC_COLUMN_CORRECTION;
    for (size_t i = 0; !is_sure && i < header->count; i++) {
        GecPairTally tally;
        if (gec_column_named(header->cells[i]) != GEC_COLUMN_OTHER || is_correction(columns, i))
            continue;
        if (!tally_column(columns, i, arena, &tally, err))
            return false;
        if (tally.n_unrelated < tally.n_judged && !gec_are_mostly_unrelated(tally))
            return fail_in_doubt(columns,
                                 gec_name("column %zu or column %zu could be the system's output",
                                          columns->corrections[0] + 1, i + 1),
                                 err);
    }
    return true;
}

bool gec_columns_check(const GecColumns *columns, GecArena *arena, GecError *err)
{
    if (columns->holds_output)
        return check_output(columns, arena, err);
    if (!columns->header && gec_row_may_be_header(columns->rows, columns->source, columns->source + 1))
        return fail_in_doubt(columns,
                             gec_name("the first row looks like a header, but its names are not known"), err);
    const GecTableRow *first = first_row(columns);
    for (size_t i = 0; first && i < first->count; i++) {
        GecPairTally tally = {0};
        if (is_correction(columns, i) && !tally_column(columns, i, arena, &tally, err))
            return false;
        if (gec_are_mostly_unrelated(tally))
            return fail_in_doubt(columns,
                                 gec_name("column %zu does not look like corrections of column %zu", i + 1,
                                          columns->source + 1),
                                 err);
    }
    return true;
}

static GecName describe_column(const GecColumns *columns, size_t column)
{
    return columns->header && column < columns->header->count
               ? gec_name("%zu (%s)", column + 1, shown(columns->header->cells[column]).text)
               : gec_name("%zu", column + 1);
}

const char *gec_columns_describe(const GecColumns *columns, GecArena *arena, GecError *err)
{
    const GecTableRow *first = first_row(columns);
    const char *text = gec_arena_printf(arena, err, "%s ->", describe_column(columns, columns->source).text);
    for (size_t i = 0, n_listed = 0; text && first && i < first->count; i++)
        if (is_correction(columns, i))
            text = gec_arena_printf(arena, err, "%s%s %s", text, n_listed++ ? "," : "",
                                    describe_column(columns, i).text);
    return text;
}
