// Groups examples of like length into batches under a budget of tokens.
#pragma once

#include "base/arena.h"
#include "data/example.h"

typedef struct {
    const uint32_t *indices; // into the examples
    size_t count;
} GecBatch;

typedef GEC_LIST(GecBatch) GecBatches;

// Each example is in one batch, and a batch's count × longest length (source, target or BERT) is within
// `max_tokens`. An example over the budget is a batch alone.
bool gec_batches_plan(const GecExample *examples, size_t n_examples, int max_tokens, uint64_t seed,
                      GecArena *arena, GecBatches *batches, GecError *err);

// Likewise from their lengths alone, which it sorts.
typedef struct {
    uint32_t index;
    uint16_t source, target, longest;
} GecExampleLengths;

GecExampleLengths gec_lengths_of_example(const GecExample *example, size_t index);
bool gec_batches_of_lengths(GecExampleLengths *lengths, size_t n_examples, int max_tokens, uint64_t seed,
                            GecArena *arena, GecBatches *batches, GecError *err);

// Fills `order` with the permutation of 0 … count-1 in which an epoch visits its batches.
void gec_epoch_order(uint64_t seed, int epoch, size_t *order, size_t count);
