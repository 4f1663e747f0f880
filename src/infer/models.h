// Model files, loaded to run as one.
#pragma once

#include "infer/predictor.h"

typedef struct {
    GecCorrector **members; // the first one's settings and λ values stand for all
    int n_members;
    GecPredictor *predictor;
} GecModels;

// `models` is to be freed even after a failure.
bool gec_models_load(GecModels *models, const char *const *paths, size_t n_paths, GecDevice *device,
                     GecError *err);
void gec_models_free(GecModels *models);
