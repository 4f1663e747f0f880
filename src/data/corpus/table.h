// Tables of sentences and their corrections, or of words and their labels: TSV, CSV, NLPCC-2018 and MuCGEC.
#pragma once

#include "data/corpus/input.h"
#include "data/corpus/m2.h"

// What MuCGEC writes in place of a correction.
#define GEC_NO_ERROR "没有错误"
#define GEC_CANNOT_ANNOTATE "无法标注"

typedef struct {
    GecFormat format;     // or unknown
    bool may_be_text;     // so it is, unless it has a header, ids or labels
    bool takes_any_label; // one other than c and i then counts as c, as in MultiGED's scorer
} GecTableOptions;

typedef struct {
    GecFormat format;
    GecReferences references; // one that cannot be annotated has no corrections
    size_t stray_line;        // the first with more columns than the header, or than most rows; or 0
    GecM2 labels;             // each wrong word has an UNK edit
    size_t n_odd_labels, first_odd_line;
} GecTable;

bool gec_table_read(const GecInput *input, GecTableOptions options, GecArena *arena, GecTable *table,
                    GecError *err);

bool gec_reference_is_blank(const GecReference *reference); // as a spreadsheet's empty row is
