// What only the development corpora need: gold for the sweep, and no sentence of a test set.
#pragma once

#include "data/corpus/overlap.h"
#include "pipeline/run.h"

typedef struct {
    GecSentenceSet excluded;
} GecDevSet;

// After the training corpora are read. The set comes from `arena`.
bool gec_dev_set_open(GecRun *run, GecArena *arena, GecDevSet *set, GecError *err);

// For the corpus that was just read into run->data->dev from `first` on. Drops its excluded sentences, adds
// the rest of `gold`, if that is not NULL, to run->data->dev_gold, and adds the counts to the corpus's
// `listing`.
bool gec_dev_set_add(GecRun *run, const GecDevSet *set, size_t first, GecCorpusGold *gold,
                     GecCorpusListing *listing, GecError *err);

// Adds a block for each, with the edits that we extract from its corrections.
bool gec_gold_of_references(GecReferences references, GecArena *arena, GecM2 *gold, GecError *err);

// That the sweep will be able to score it.
bool gec_dev_set_check_gold(GecRun *run, GecError *err);
