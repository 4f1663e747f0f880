// Teaches the Transformer to turn sources into targets, reading a frozen BERT if it has one.
#pragma once

#include "data/noise/maskgec.h"
#include "seq2seq/batch.h"
#include "tensor/pool.h"
#include "train/task.h"
#include "train/tasks/example_set.h"

// Its `next` sets the examples, which last until the call after.
typedef struct {
    GecStream stream;
    const GecExample *examples;
    int n_examples;
    size_t n_batches; // in an epoch: an estimate, above 0, that is the same in every attempt at a run
} GecPairStream;

// Gives the training examples new sources for each epoch.
typedef struct {
    bool (*renew)(const void *context, int epoch, GecExampleBatch batch, GecArena *arena,
                  GecError *err); // or NULL
    const void *context;
} GecSourceRenewal;

typedef struct {
    const GecTransformer *model;
    const GecBert *bert; // or NULL
    GecExampleSet train, dev;
    GecPairStream *stream;   // if set, in place of `train`
    const GecMasker *masker; // or NULL. It corrupts the Transformer's sources; BERT reads them whole
    GecSourceRenewal renewal;
    bool is_right_to_left; // the targets are turned round
    GecDropouts dropouts;
    float smoothing, bert_dropout;
    uint64_t seed;
    // Where BERT runs without dropout, its states for a batch never change, and are kept while there is room.
    GecPool *cache;
    size_t cache_bytes;
} GecCorrectionSpec;

GecTask *gec_correction_task(const GecCorrectionSpec *spec, GecArena *arena, GecError *err);
