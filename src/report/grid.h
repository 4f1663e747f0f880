// A table of plain text, written for a terminal or as Markdown, LaTeX or HTML.
#pragma once

#include "base/escape.h"
#include "base/utf8.h"

typedef struct {
    const char **cells; // [n_rows, n_columns]; the first row is the heading
    size_t n_rows, n_columns;
    size_t n_label_columns; // set flush left; figures follow them
    GecWords notes;         // below the table; each starts with the program's own words
} GecGrid;

bool gec_grid_write(FILE *out, const GecGrid *grid, GecOutputFormat format, GecArena *arena, GecError *err);
