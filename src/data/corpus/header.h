// Tells a table's header row by its names.
#pragma once

#include "data/corpus/cells.h"

typedef enum { GEC_COLUMN_OTHER, GEC_COLUMN_SOURCE, GEC_COLUMN_CORRECTION, GEC_COLUMN_LABEL } GecColumn;

GecColumn gec_column_named(const char *name);

// It names a source, and corrections or labels.
bool gec_row_is_header(const GecTableRow *row);
