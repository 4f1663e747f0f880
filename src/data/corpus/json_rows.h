// JSON as a table, and lists within a cell.
#pragma once

#include "data/corpus/cells.h"

// A record a line, or one array of records. Objects give a first row of their keys. In an array, a row's
// `line` is the record's number.
bool gec_rows_of_json(const GecInput *input, GecArena *arena, GecTableRows *rows, bool *has_keys,
                      GecError *err);

// The texts of a cell that holds a list as JSON or Python writes it; otherwise the cell alone.
bool gec_cell_texts(const char *cell, GecArena *arena, GecWords *texts, GecError *err);
