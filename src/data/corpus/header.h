// Tells a table's header row by its names.
#pragma once

#include "data/corpus/cells.h"

typedef enum {
    GEC_COLUMN_OTHER,
    GEC_COLUMN_SOURCE,
    GEC_COLUMN_CORRECTION, // a person's or a system's
    GEC_COLUMN_REFERENCE,  // a person's
    GEC_COLUMN_OUTPUT,     // a person's in a training set, but a system's beside another correction
    GEC_COLUMN_PREDICTION, // a system's
    GEC_COLUMN_LABEL,
} GecColumn;

GecColumn gec_column_named(const char *name);

// It names a source, and corrections or labels.
bool gec_row_is_header(const GecTableRow *row);

// Whether the first row has what look like names in those two columns, above rows of sentences.
bool gec_row_may_be_header(GecTableRows rows, size_t source, size_t correction);
