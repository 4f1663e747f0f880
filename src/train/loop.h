// The training loop of every stage: epochs, dev loss, logging and checkpoints. Called again after any
// interruption, it ends with the weights that an unbroken run would have.
#pragma once

#include "score/counts.h"
#include "train/schedule.h"
#include "train/selection.h"
#include "train/trainer.h"

// Scores the model, as it stands, on a fixed sample of the dev set.
typedef struct {
    bool (*score)(void *context, GecCounts *counts, GecError *err);
    void *context;
    int per_epoch; // 0 for never
} GecValidation;

typedef struct {
    const char *stage; // also the config section that messages point to
    const char *unit;  // what its labels are: "pieces", "words"
    const char *log_path, *checkpoint_path;
    const char *snapshot_stem;
    GecSelect select;
    int n_averaged;
    GecValidation validation;
    double checkpoint_seconds;
    GecTrainerSettings trainer;
    GecSchedule schedule;
    int max_epochs, max_updates, batches_per_update;
} GecLoopSettings;

// Where training stands. With the weights and moments, it is all that a checkpoint holds.
typedef struct {
    int n_updates, n_epochs; // finished
    int n_batches;           // of the epoch under way
    GecPlateau plateau;
    int kept_epoch; // 0 before the first
    double kept_dev_loss;
    int n_validations;
    int kept_update; // under GEC_SELECT_F, with its F0.5
    double kept_f;
    double earlier_seconds; // spent before this call
} GecLoopState;

// An interruption makes it checkpoint and fail. Of several ranks, rank 0 alone writes, ends with the selected
// weights, and fails for what all can see, such as a loss that is not finite; the others go on until
// it ends the job.
bool gec_train_loop(GecTask *task, const GecLoopSettings *settings, GecLoopState *state, GecError *err);
