// Keeps some training sentences out of all training: for [calibration] and, without data.dev, as dev and test
// sets.
#pragma once

#include "pipeline/run.h"

// Chooses run->data->held_out from run->data->train, and any dev and test sets.
bool gec_run_choose_held_out(GecRun *run, GecError *err);

// Closes the set. That drops every pair whose source is held out, in whichever corpus it stands.
bool gec_run_drop_held_out(const GecRun *run, const char *key, GecTrainingSet *pairs, GecError *err);

// Lists such a dev or test set among the run's corpora, and gives its pairs as a scorer's references.
GecCorpusListing *gec_run_list_split(GecRun *run, const char *role, GecPairs pairs, GecReferences *references,
                                     GecError *err);
