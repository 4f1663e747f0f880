// Makes the model that a stage is to train, with its first weights.
#pragma once

#include "infer/model.h"
#include "pipeline/stage.h"

// Has the run's text style and decoding settings, and as `training` its config, its corpora and the stage's
// address.
GecModel *gec_run_empty_model(const GecStageContext *context, GecModelKind kind, GecError *err);

typedef struct {
    const char *stage; // names its random numbers and its log line
    // The model of an earlier stage to start from; NULL for model.init, if there is one.
    const char *warm_path;
    bool is_unfused; // without BERT, even if the run has one
} GecStart;

// Also has the run's vocabulary, BERT and direction, or its tags.
GecModel *gec_run_starting_model(const GecStageContext *context, GecStart start, GecError *err);
