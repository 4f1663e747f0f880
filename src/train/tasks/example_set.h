// A corrector's training or dev pairs, encoded and grouped into batches.
#pragma once

#include "data/batches.h"
#include "data/training_set.h"
#include "seq2seq/seq2seq.h"

typedef struct {
    const GecIndexedFile *examples, *batches; // NULL in an empty set
    size_t n_examples, n_batches;
} GecExampleSet;

typedef struct {
    const GecSeq2Seq *seq2seq; // without BERT, only its vocabulary and its prefix are used
    bool drops_unchanged, swaps_sides;
    int max_pieces; // a longer pair is skipped
    int max_tokens; // of a batch
    uint64_t seed;
} GecExampleSpec;

// Each lasts as `arena` does.
bool gec_example_set_encode(const GecTrainingSet *pairs, const GecExampleSpec *spec, GecArena *arena,
                            GecExampleSet *set, GecError *err);
bool gec_example_set_of(const GecExample *examples, size_t count, GecBatches batches, GecArena *arena,
                        GecExampleSet *set, GecError *err);

typedef struct {
    GecExample *examples;
    const uint32_t *indices; // in the set
    uint32_t *pair_numbers;  // in the training set
    size_t count;
} GecExampleBatch;

bool gec_example_set_batch(const GecExampleSet *set, size_t number, GecArena *arena, GecExampleBatch *batch,
                           GecError *err);

// All the examples, or *count evenly spaced ones.
const GecExample *gec_example_set_sample(const GecExampleSet *set, size_t *count, GecArena *arena,
                                         GecError *err);
