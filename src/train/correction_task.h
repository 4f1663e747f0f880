// Teaches the Transformer to turn sources into targets, reading a frozen BERT if it has one.
#pragma once

#include "data/batches.h"
#include "seq2seq/batch.h"
#include "tensor/pool.h"
#include "train/task.h"

typedef struct {
    const GecExample *examples;
    GecBatches batches;
} GecPairSet;

typedef struct {
    const GecTransformer *model;
    const GecBert *bert; // or NULL
    GecPairSet train, dev;
    GecNoise noise;
    float smoothing, bert_dropout;
    uint64_t seed;
    // Where BERT runs without dropout, its reading of a batch never changes, and is kept while there is room.
    GecPool *cache;
    size_t cache_bytes;
} GecCorrectionSpec;

GecTask *gec_correction_task(const GecCorrectionSpec *spec, GecArena *arena, GecError *err);
