// Makes the model that a stage is to train, with its first weights.
#pragma once

#include "infer/model.h"
#include "pipeline/run.h"

typedef struct {
    const char *stage; // names its random numbers and its log line
    // The model of an earlier stage to start from; NULL for model.init, if there is one.
    const char *warm_path;
    bool is_unfused; // without BERT, even if the run has one
} GecStart;

// Has the run's vocabulary, BERT, direction, decoding settings, and config and corpora as `training`.
GecModel *gec_run_starting_model(const GecRun *run, GecStart start, GecError *err);
