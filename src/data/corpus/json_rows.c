#include "data/corpus/json_rows.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"

typedef struct {
    const GecInput *input;
    GecArena *arena;
    GecTableRows *rows;
    bool *has_keys;
} Table;

static char *text_on_one_line(const char *text, GecArena *arena, GecError *err)
{
    char *copy = gec_arena_strndup(arena, text, strlen(text), err);
    for (char *at = copy; at && (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    return copy;
}

static char *cell_of(const json_t *value, GecArena *arena, GecError *err)
{
    if (json_is_string(value) || !value || json_is_null(value))
        return text_on_one_line(json_is_string(value) ? json_string_value(value) : "", arena, err);
    char *text = gec_json_encode(value, JSON_ENCODE_ANY, err);
    char *cell = text ? text_on_one_line(text, arena, err) : NULL;
    free(text);
    return cell;
}

static GecTableRow *add_row(Table table, size_t n_cells, size_t line, GecError *err)
{
    if (!n_cells || n_cells > GEC_MAX_COLUMNS) {
        gec_error_set(err, "%s:%zu: a record must be an object or an array, of 1 to %d values",
                      table.input->name, line, GEC_MAX_COLUMNS);
        return NULL;
    }
    char **cells = GEC_NEW(table.arena, char *, n_cells, err);
    GecTableRow *row = cells ? GEC_PUSH(table.arena, table.rows, err) : NULL;
    if (row)
        *row = (GecTableRow){cells, n_cells, line};
    return row;
}

static bool add_keys(Table table, json_t *record, size_t line, GecError *err)
{
    GecTableRow *row = add_row(table, json_object_size(record), line, err);
    *table.has_keys = true;
    void *at = json_object_iter(record);
    for (size_t i = 0; row && at; i++, at = json_object_iter_next(record, at))
        if (!(row->cells[i] = text_on_one_line(json_object_iter_key(at), table.arena, err)))
            return false;
    return row;
}

static bool add_record(Table table, json_t *record, size_t line, GecError *err)
{
    json_t *inner = json_object_get(record, "translation"); // as Transformers' examples have pairs
    record = json_is_object(inner) ? inner : record;
    bool has_keys = json_is_object(record);
    if (has_keys && !table.rows->count && !add_keys(table, record, line, err))
        return false;
    GecTableRow *row =
        add_row(table, has_keys ? table.rows->items->count : json_array_size(record), line, err);
    for (size_t i = 0; row && i < row->count; i++) {
        const json_t *value =
            has_keys ? json_object_get(record, table.rows->items->cells[i]) : json_array_get(record, i);
        if (!(row->cells[i] = cell_of(value, table.arena, err)))
            return false;
    }
    return row;
}

static json_t *parse(Table table, const char *text, size_t first_line, GecError *err)
{
    json_t *value = NULL;
    json_error_t problem;
    if (gec_json_parse(text, strlen(text), 0, &value, &problem, err) && !value)
        gec_error_set(err, "%s:%zu: this is not JSON: %s", table.input->name,
                      first_line + GEC_MAX(problem.line, 1) - 1, problem.text);
    return value;
}

static bool read_array(Table table, GecError *err)
{
    GecLines lines = table.input->lines;
    char *text = gec_words_join((GecWords){(const char **)lines.items, lines.count}, table.arena, err);
    for (size_t i = 0, at = 0; text && i + 1 < lines.count; i++, at++)
        text[at += strlen(lines.items[i])] = '\n';
    json_t *records = text ? parse(table, text, 1, err) : NULL;
    bool ok = records;
    for (size_t i = 0; ok && i < json_array_size(records); i++)
        ok = add_record(table, json_array_get(records, i), i + 1, err);
    json_decref(records);
    return ok;
}

bool gec_rows_of_json(const GecInput *input, GecArena *arena, GecTableRows *rows, bool *has_keys,
                      GecError *err)
{
    *rows = (GecTableRows){0};
    *has_keys = false;
    Table table = {input, arena, rows, has_keys};
    if (gec_input_is_json_array(input))
        return read_array(table, err);
    bool ok = true;
    for (size_t i = 0; ok && i < input->lines.count; i++) {
        if (gec_is_blank(input->lines.items[i]))
            continue;
        size_t line = input->line_offset + i + 1;
        json_t *record = parse(table, input->lines.items[i], line, err);
        ok = record && add_record(table, record, line, err);
        json_decref(record);
    }
    return ok;
}

// Copies a string in either kind of quote, and returns what follows it; NULL if there is none.
static const char *copy_literal(const char *at, char **out)
{
    char quote = *at++;
    if (quote != '\'' && quote != '"')
        return NULL;
    for (; *at && *at != quote; at++) {
        int n_digits = at[0] != '\\' ? 0 : at[1] == 'u' ? 4 : at[1] == 'x' ? 2 : 0;
        if (n_digits && strspn(at + 2, "0123456789abcdefABCDEF") >= (size_t)n_digits) {
            char digits[5] = "";
            long code_point = strtol(memcpy(digits, at + 2, n_digits), NULL, 16);
            *out += gec_utf8_put(code_point < ' ' ? ' ' : (int32_t)code_point, *out);
            at += 1 + n_digits;
        } else if (at[0] == '\\' && at[1]) {
            at++;
            *(*out)++ = strchr("nrt", *at) ? ' ' : *at;
        } else {
            *(*out)++ = *at;
        }
    }
    *(*out)++ = '\0';
    return *at ? at + 1 : NULL;
}

static bool read_python_list(const char *cell, GecArena *arena, GecWords *texts, GecError *err)
{
    char *out = GEC_NEW(arena, char, strlen(cell), err);
    GecWords found = {out ? GEC_NEW(arena, const char *, strlen(cell) / 2, err) : NULL, 0};
    if (!found.items)
        return false;
    const char *at = cell + 1;
    while (at && *(at += strspn(at, ", ")) != ']') { // NumPy writes no commas
        const char *text = found.items[found.count++] = out;
        at = copy_literal(at, &out);
        at = at && gec_utf8_is_text(text, strlen(text)) ? at : NULL;
    }
    if (at && gec_is_blank(at + 1))
        *texts = found;
    return true;
}

bool gec_cell_texts(const char *cell, GecArena *arena, GecWords *texts, GecError *err)
{
    if (!(texts->items = GEC_NEW(arena, const char *, texts->count = 1, err)))
        return false;
    texts->items[0] = cell;
    if (cell[0] != '[' || !cell[1] || !strchr("'\"]", cell[1]))
        return true;
    json_t *list;
    if (!gec_json_parse(cell, strlen(cell), 0, &list, NULL, err))
        return false;
    if (!list)
        return read_python_list(cell, arena, texts, err);
    texts->items = GEC_NEW(arena, const char *, texts->count = json_array_size(list), err);
    bool ok = texts->items;
    for (size_t i = 0; ok && i < texts->count; i++)
        ok = (texts->items[i] = cell_of(json_array_get(list, i), arena, err));
    json_decref(list);
    return ok;
}
