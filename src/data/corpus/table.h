// Tables of sentences and their corrections, or of words and their labels: TSV, CSV, JSON, NLPCC-2018 and
// MuCGEC.
#pragma once

#include "data/corpus/input.h"
#include "data/corpus/m2.h"
#include "data/corpus/references.h"

typedef struct {
    GecFormat format;     // or unknown
    bool may_be_text;     // so it is, unless it has a header, ids or labels
    bool takes_any_label; // one other than c and i then counts as c, as in MultiGED's scorer
    const char *columns;  // as GecColumns.wanted
    bool holds_output;    // of a system, so a blank cell is an empty output
} GecTableOptions;

typedef struct {
    GecFormat format;
    GecReferences references; // one whose cells are blank, or that cannot be annotated, has no corrections
    const char *columns;      // as gec_columns_describe gives them
    GecM2 labels;             // each wrong word has an UNK edit
    size_t n_odd_labels, first_odd_line;
} GecTable;

bool gec_table_read(const GecInput *input, GecTableOptions options, GecArena *arena, GecTable *table,
                    GecError *err);

bool gec_reference_is_blank(const GecReference *reference); // as a spreadsheet's empty row is
