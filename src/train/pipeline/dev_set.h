// What only the development corpora need: gold for the sweep, and no sentence of a test set.
#pragma once

#include "data/overlap.h"
#include "train/pipeline/run.h"

typedef struct {
    GecSentenceSet excluded, trained;
} GecDevSet;

// After the training corpora are read. The sets come from `arena`.
bool gec_dev_set_open(GecRun *run, GecArena *arena, GecDevSet *set, GecError *err);

// For the corpus that was just read into run->dev from `first` on. Drops its excluded sentences, adds the
// rest of `gold`, if that is not NULL, to run->dev_gold, and adds the counts to the corpus's `listing`.
bool gec_dev_set_add(GecRun *run, const GecDevSet *set, size_t first, GecCorpusGold *gold, json_t *listing,
                     GecError *err);

// The sentences of the dev, test and calibration sets, and all their corrections.
bool gec_run_collect_held_out(const GecRun *run, GecArena *arena, GecSentenceSet *set, GecError *err);

// Opening a scorer finds missing word lists now, rather than after days of training.
bool gec_dev_set_check_gold(GecRun *run, GecError *err);
