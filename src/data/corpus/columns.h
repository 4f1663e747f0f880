// Chooses a table's columns: by the user's word, by its header or by their order. Where they are in doubt, it
// fails, shows them, and says how to name them.
#pragma once

#include "data/corpus/cells.h"

typedef struct {
    const char *name;          // of the file
    const char *wanted;        // "SOURCE,CORRECTION...", each a name or a number from 1; or NULL
    bool holds_output;         // of a system, rather than people's corrections
    bool starts_with_header;   // for certain, as the keys of JSON objects are
    const GecTableRow *header; // or NULL
    GecTableRows rows;         // after it
    size_t source;
    size_t corrections[GEC_MAX_COLUMNS], n_corrections;
    size_t first_further; // the cells of a row from this one on are corrections too
} GecColumns;

// Takes the header, and any title above it, off the rows.
void gec_columns_find_header(GecColumns *columns);

bool gec_columns_as_wanted(GecColumns *columns, GecError *err);
bool gec_columns_by_header(GecColumns *columns, GecError *err); // it may name no correction
void gec_columns_in_order(GecColumns *columns, size_t source);

// Of a choice that the user did not make: each correction must resemble the source.
bool gec_columns_check(const GecColumns *columns, GecArena *arena, GecError *err);

// For the plan: "2 (Original) -> 3 (Corrected)".
const char *gec_columns_describe(const GecColumns *columns, GecArena *arena, GecError *err);
