// Cuts the lines of a spreadsheet's file into cells, and undoes its quoting.
#pragma once

#include "data/corpus/input.h"

enum { GEC_MAX_COLUMNS = 256 };

typedef struct {
    char **cells;
    size_t count; // at least 1
    size_t line;  // where it starts
} GecTableRow;

typedef GEC_LIST(GecTableRow) GecTableRows; // a blank line without a separator gives none

// TSV has no quoting of its own, so quotes are text unless the file shows a spreadsheet's habits.
bool gec_rows_of_tsv(const GecInput *input, GecArena *arena, GecTableRows *rows, GecError *err);

// As in RFC 4180. A line break within quotes becomes a space.
bool gec_rows_of_csv(const GecInput *input, char separator, GecArena *arena, GecTableRows *rows,
                     GecError *err);

bool gec_row_is_blank(const GecTableRow *row);

// In CSV such a cell is written after an apostrophe, so that a spreadsheet takes it for text. Reading undoes
// that.
bool gec_could_be_formula(const char *cell);
