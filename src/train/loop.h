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

// Is shown each record once it is in the log. It first gets NULL, once the log is as the checkpoint left it.
typedef struct {
    bool (*see)(void *context, const json_t *record, GecError *err); // or NULL
    void *context;
} GecLogWatcher;

typedef struct {
    const char *stage; // also the config section that messages point to
    const char *unit;  // what its labels are: "pieces", "words"
    const char *log_path, *checkpoint_path;
    const char *snapshot_stem;
    GecSelect select;
    int n_averaged;
    GecValidation validation;
    GecLogWatcher watcher;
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
    int selected_epoch; // 0 before the first
    double selected_dev_loss;
    int n_validations;
    int selected_update; // under GEC_SELECT_F, with its F0.5
    double selected_f;
    double earlier_seconds; // spent before this call
} GecLoopState;

// On an interruption it saves a checkpoint and fails. Only rank 0 writes, and only it is sure to end with the
// selected weights. It also reports the errors that all ranks share, such as a NaN loss, and then ends the
// job.
bool gec_train_loop(GecTask *task, const GecLoopSettings *settings, GecLoopState *state, GecError *err);
