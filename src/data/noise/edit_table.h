// The errors that real learners made: how often each run of correct words was written as something else.
#pragma once

#include "base/random.h"
#include "base/utf8.h"
#include "data/corpus/corpus.h"

typedef struct GecEditTable GecEditTable;

// Keeps the edits of up to three correct words that occur twice or more. The table lives in `arena`.
const GecEditTable *gec_edit_table_learn(GecPairs pairs, GecArena *arena, GecError *err);
size_t gec_edit_table_size(const GecEditTable *table); // in rules

// Makes each error `scale` times as often as the learners did.
bool gec_edit_table_apply(const GecEditTable *table, double scale, GecWords *words, GecRandom *random,
                          GecArena *arena, GecError *err);
