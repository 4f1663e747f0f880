// Trains a corrector and saves it: the work of every stage that has [train]'s keys.
#pragma once

#include "train/correction_task.h"
#include "train/pipeline/cost.h"

typedef struct {
    const char *stage; // names its section, checkpoints, random numbers and summary
    const GecTrainSection *section;
    const char *start;     // a model file in the run's folder; NULL for the weights that [model] asks for
    const char *output;    // likewise
    bool is_plain;         // without BERT, whatever the config has
    bool is_round;         // which alone takes [masking]
    bool is_left_to_right; // whatever model.direction says
    GecPairs pairs, dev;
    GecPairStream *stream; // if set, in place of `pairs`: in the run's vocabulary, with targets left to right
} GecTraining;

// Returns {stage: {parameters, pairs, updates, dev_loss...}}.
json_t *gec_run_train_corrector(GecRun *run, const GecTraining *training, GecArena *arena, GecError *err);

// What that depends on, besides its section, its pairs and the vocabulary.
#define GEC_CORRECTOR_KEYS                                                                                   \
    "run.seed", "run.precision", "data.dev", "data.max_pieces", "!model.dropout", "!model.drop_net",         \
        "!model.fusion", "model."
