#include "data/corpus/cells.h"

#include <string.h>

bool gec_row_is_blank(const GecTableRow *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (!gec_is_blank(row->cells[i]))
            return false;
    return true;
}

static bool keep_row(GecTableRow row, GecArena *arena, GecTableRows *rows, GecError *err)
{
    char **cells = GEC_NEW(arena, char *, row.count, err);
    GecTableRow *slot = cells ? GEC_PUSH(arena, rows, err) : NULL;
    if (slot)
        *slot = (GecTableRow){memcpy(cells, row.cells, row.count * sizeof *cells), row.count, row.line};
    return slot;
}

static bool add_cell(const GecInput *input, GecTableRow *row, char *cell, GecError *err)
{
    if (row->count == GEC_MAX_COLUMNS)
        return gec_fail(err, "%s:%zu: the row has more than the limit of %d columns", input->name, row->line,
                        GEC_MAX_COLUMNS);
    row->cells[row->count++] = cell;
    return true;
}

// The closing quote of a cell in quotes, with those inside doubled; otherwise NULL.
static const char *closing_quote(const char *cell)
{
    const char *quote = cell[0] == '"' ? strchr(cell + 1, '"') : NULL;
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote && gec_is_blank(quote + 1) ? quote : NULL;
}

static void unquote(char *cell)
{
    const char *end = closing_quote(cell);
    if (!end)
        return;
    for (const char *from = cell + 1; from < end; from += *from == '"' ? 2 : 1)
        *cell++ = *from;
    *cell = '\0';
}

// Spreadsheets and pandas quote the cells that hold a quotation mark; R quotes all but numbers.
static bool shows_quoting(GecTableRows rows)
{
    bool are_all_quoted = true;
    for (const GecTableRow *row = rows.items; row < rows.items + rows.count; row++) {
        for (size_t i = 0; i < row->count; i++) {
            const char *cell = row->cells[i];
            bool is_quoted = closing_quote(cell);
            if (is_quoted && strstr(cell + 1, "\"\""))
                return true;
            // Tokenised speech has a space after its quote.
            are_all_quoted &= is_quoted ? cell[1] != ' ' : gec_is_blank(cell + strspn(cell, "0123456789"));
        }
    }
    return are_all_quoted;
}

bool gec_rows_of_tsv(const GecInput *input, GecArena *arena, GecTableRows *rows, GecError *err)
{
    *rows = (GecTableRows){0};
    for (size_t i = 0; i < input->lines.count; i++) {
        const char *line = input->lines.items[i];
        if (!strchr(line, '\t') && gec_is_blank(line))
            continue;
        char *cells[GEC_MAX_COLUMNS], *rest = gec_arena_strndup(arena, line, strlen(line), err);
        GecTableRow row = {cells, 0, input->line_offset + i + 1};
        bool ok = rest;
        while (ok && rest)
            ok = add_cell(input, &row, strsep(&rest, "\t"), err);
        if (!ok || !keep_row(row, arena, rows, err))
            return false;
    }
    if (shows_quoting(*rows))
        for (const GecTableRow *row = rows->items; row < rows->items + rows->count; row++)
            for (size_t i = 0; i < row->count; i++)
                unquote(row->cells[i]);
    return true;
}

typedef struct {
    const GecInput *input;
    char separator;
    size_t n_lines; // begun so far
    const char *next;
    char *out; // has room for the whole file
} CsvCursor;

static bool copy_quoted(CsvCursor *at, GecError *err)
{
    const GecInput *input = at->input;
    size_t first_line = input->line_offset + at->n_lines;
    const char *start = at->out;
    for (at->next++; at->next[0] != '"' || at->next[1] == '"';) {
        if (*at->next) {
            *at->out++ = *at->next;
            at->next += *at->next == '"' ? 2 : 1;
        } else if (at->n_lines < input->lines.count && at->out - start < GEC_MAX_LINE_BYTES) {
            *at->out++ = ' ';
            at->next = input->lines.items[at->n_lines++];
        } else {
            return gec_fail(err, "%s:%zu: a quote is never closed", input->name, first_line);
        }
    }
    at->next += 1 + strspn(at->next + 1, " \t\r");
    return !*at->next || *at->next == at->separator ||
           gec_fail(err, "%s:%zu: text follows a cell's closing quote; quotes within a cell must be doubled",
                    input->name, first_line);
}

bool gec_could_be_formula(const char *cell)
{
    cell += strspn(cell, "'");
    return *cell && strchr("=+-@", *cell);
}

static void unguard(char **cell)
{
    *cell += **cell == '\'' && gec_could_be_formula(*cell);
}

static bool read_record(CsvCursor *at, GecTableRow *row, GecError *err)
{
    do {
        if (!add_cell(at->input, row, at->out, err))
            return false;
        at->next += strspn(at->next, " ");
        if (*at->next != '"')
            while (*at->next && *at->next != at->separator)
                *at->out++ = *at->next++;
        else if (!copy_quoted(at, err))
            return false;
        *at->out++ = '\0';
        unguard(&row->cells[row->count - 1]);
    } while (*at->next++);
    return true;
}

bool gec_rows_of_csv(const GecInput *input, char separator, GecArena *arena, GecTableRows *rows,
                     GecError *err)
{
    *rows = (GecTableRows){0};
    size_t size_bytes = 0;
    for (size_t i = 0; i < input->lines.count; i++)
        size_bytes += strlen(input->lines.items[i]) + 1;
    CsvCursor at = {input, separator, .out = GEC_NEW(arena, char, size_bytes, err)};
    while (at.out && at.n_lines < input->lines.count) {
        at.next = input->lines.items[at.n_lines++];
        char *cells[GEC_MAX_COLUMNS];
        GecTableRow row = {cells, 0, input->line_offset + at.n_lines};
        if (!read_record(&at, &row, err) || (!gec_row_is_blank(&row) && !keep_row(row, arena, rows, err)))
            return false;
    }
    return at.out;
}
