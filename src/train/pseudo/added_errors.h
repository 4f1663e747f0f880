// Adds errors to the sources of real pairs, anew each epoch.
#pragma once

#include "data/noise/noiser.h"
#include "train/tasks/example_set.h"

typedef struct {
    const GecSeq2Seq *seq2seq;
    const GecNoiser *noiser;
    const GecTrainingSet *pairs;
    uint64_t seed;
    int max_pieces; // a source that would outgrow this gets no errors
} GecAddedErrors;

// `context` is a GecAddedErrors. The result depends only on the seed, the epoch and the example's index.
bool gec_add_errors(const void *context, int epoch, GecExampleBatch batch, GecArena *arena, GecError *err);
const char *gec_noisy_source(const void *context, int epoch, uint32_t index, const char *source,
                             GecArena *arena, GecError *err);
