// Scores a corrector while it trains: greedy search at λ = 1, without a floor, on a fixed sample of dev.
#pragma once

#include "infer/model.h"
#include "pipeline/run.h"

typedef struct {
    const GecModel *model;
    GecAnnotator *annotator;
    int batch;
    GecM2 gold;
    const char **sources;
    GecScorer *scorer;
} GecDevSample;

// At most `n_wanted` of dev's sentences, evenly spaced: their gold and their text.
bool gec_sample_dev(const GecRun *run, size_t n_wanted, GecArena *arena, GecM2 *gold, const char ***sources,
                    GecError *err);

// The sample is small beside the `n_pairs` that an epoch trains on.
size_t gec_dev_sample_size(const GecRun *run, const GecTrainSection *section, size_t n_pairs);

// To be closed even after a failure.
bool gec_dev_sample_open(GecDevSample *sample, const GecRun *run, const GecTrainSection *section,
                         size_t n_pairs, GecArena *arena, GecError *err);
void gec_dev_sample_close(GecDevSample *sample);

// `context` is a GecDevSample, with its model set.
bool gec_dev_sample_score(void *context, GecCounts *counts, GecError *err);
