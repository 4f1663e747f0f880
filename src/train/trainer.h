// One update after another: forward, backward and Adam, without waiting for the device.
// With ranks, the batches are dealt out in turn, and every rank makes the same calls, except to put and get.
#pragma once

#include "io/store.h"
#include "train/ranks/ranks.h"
#include "train/task.h"

typedef struct {
    float beta1, beta2, clip_norm, weight_decay;
    uint64_t seed;
    const GecRanks *ranks; // or NULL
} GecTrainerSettings;

typedef struct GecTrainer GecTrainer;

GecTrainer *gec_trainer_new(GecTask *task, GecTrainerSettings settings, GecError *err);
void gec_trainer_free(GecTrainer *trainer);

typedef struct {
    int number; // from 1
    double lr;
    int epoch;
    size_t first_batch, n_batches; // whose gradients are summed; a stream gives fewer at an epoch's end
} GecUpdate;

bool gec_trainer_update(GecTrainer *trainer, GecUpdate update, GecError *err);

// Of the updates since these were last taken.
typedef struct {
    double loss; // per label
    double gradient_norm;
    size_t n_labels;
    bool is_finite; // if not, the updates that went wrong were left out of the weights
} GecTrainerMetrics;

bool gec_trainer_metrics(GecTrainer *trainer, GecTrainerMetrics *metrics, GecError *err);

// The mean loss on the task's dev set. Take the metrics first, since this reuses their sums.
bool gec_trainer_dev_loss(GecTrainer *trainer, double *loss, GecError *err);

// Of the trained weights and Adam's moments.
bool gec_trainer_is_finite(const GecTrainer *trainer, bool *is_finite, GecError *err);

// Fails on rank 0 unless all ranks hold the same weights.
bool gec_trainer_check_ranks(const GecTrainer *trainer, GecError *err);

// The weights and Adam's moments.
bool gec_trainer_put(GecStoreWriter *writer, const GecTrainer *trainer, GecError *err);
bool gec_trainer_get(const GecStore *store, GecTrainer *trainer, GecError *err);
