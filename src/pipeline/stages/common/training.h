// Trains a corrector and saves it: the work of every stage that has [train]'s keys.
#pragma once

#include "pipeline/stage.h"
#include "train/tasks/correction.h"

typedef struct {
    const GecTrainSection *section;
    const char *start;     // a model file in the run's folder; NULL for the weights that [model] asks for
    bool is_unfused;       // without BERT, whatever the config has
    bool is_left_to_right; // whatever model.direction says
    bool swaps_sides;      // to learn to make errors
    const GecTrainingSet *pairs;
    GecPairStream *stream; // if set, in place of `pairs`: in the run's vocabulary, with targets left to right
} GecTraining;

bool gec_stage_train_corrector(GecStageContext *context, const GecTraining *training,
                               GecTrainingResult *result, GecError *err);

// What that depends on, besides its section, its pairs and the vocabulary.
#define GEC_CORRECTOR_KEYS                                                                                   \
    "run.seed", "run.precision", "data.dev", "data.max_pieces", "!model.dropout", "!model.drop_net",         \
        "!model.fusion", "model."
