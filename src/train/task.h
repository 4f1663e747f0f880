// Something to learn: weights, batches and a loss. One loop trains them all.
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "tensor/tape.h"
#include "tensor/weights.h"

typedef struct {
    bool is_dev;
    int epoch;
    size_t position; // in the epoch's order
} GecBatchId;

// Training batches that come one after another, in epochs whose length is not known. Its own state follows
// this in a larger struct.
typedef struct GecStream {
    bool (*next)(struct GecStream *stream, GecError *err); // readies a batch, and sets ends_epoch
    bool ends_epoch;
    // For a checkpoint: where the batch after the last one starts. NULL when out of memory.
    json_t *(*position)(const struct GecStream *stream);
    bool (*seek)(struct GecStream *stream, json_t *position, GecError *err); // only before the first batch
} GecStream;

// A task's own state follows this in a larger struct.
typedef struct GecTask {
    GecWeights *weights;
    GecParam *first_trained; // those before it are frozen
    size_t n_train_batches, n_dev_batches;
    // Runs the model on a batch and adds its summed loss to `sums`. Returns how many labels it had.
    int (*loss)(struct GecTask *task, GecTape *tape, GecBatchId batch, GecLossSums *sums);
    GecStream *stream; // if set, `loss` trains on its batch, and n_train_batches is an estimate
    // If set, this parameter and those after it learn `head_speedup` times as fast, and are clipped apart.
    const GecParam *first_of_head;
    float head_speedup;
} GecTask;

// The shuffled order of an epoch, drawn again when the epoch changes.
typedef struct {
    uint64_t seed;
    size_t *items, count;
    int epoch;
} GecEpochOrder;

bool gec_epoch_order_init(GecEpochOrder *order, size_t count, uint64_t seed, GecArena *arena, GecError *err);
size_t gec_epoch_order_at(GecEpochOrder *order, int epoch, size_t position);
