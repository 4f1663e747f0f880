// Adds errors to the sources of real pairs, anew each epoch.
#pragma once

#include "data/noise/noiser.h"
#include "seq2seq/seq2seq.h"

typedef struct {
    const GecSeq2Seq *seq2seq;
    const GecNoiser *noiser;
    uint64_t seed;
    int max_pieces;       // a source that would outgrow this gets no errors
    const char **sources; // [n_examples], as the corpus has them
    GecExample *examples; // their targets stay
    size_t n_examples;
    GecArena *epoch_arena; // holds the examples' sources
} GecAddedErrors;

// `context` is a GecAddedErrors. The result depends only on the seed, the epoch and the example's number.
bool gec_add_errors(void *context, int epoch, GecError *err);
