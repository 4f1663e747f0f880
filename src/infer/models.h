// Model files, loaded to run as one: an ensemble, which any right-to-left ones re-rank.
#pragma once

#include "infer/predictor.h"

typedef struct {
    GecCorrector **members; // the first one's settings stand for all
    int n_members;
    GecPredictor *predictor;
    GecDigest ensemble; // as GecEnsemblePicks has it; empty for one model, however often it is named
    GecLambdas lambdas; // chosen for just these models; otherwise all 1
    bool is_swept;
    bool has_other_picks; // which were chosen for another set of models
} GecModels;

typedef struct {
    const char *const *paths; // each as gec_corrector_load takes it
    size_t n_paths;
    bool as_int8;
    bool is_offline; // nothing is downloaded or printed
} GecModelsSpec;

// Packs the weights for inference. `models` is to be freed even after a failure.
bool gec_models_open(GecModels *models, const GecModelsSpec *spec, GecDevice *device, GecError *err);

// Stores decoding settings in a model.h5 and, unless NULL, the picks of a sweep of the models that `ensemble`
// names. The file is read anew, since the model that ran may have been rounded to int8.
bool gec_model_file_amend(const char *path, GecDecodeSettings decode, const GecLambdas *picks,
                          GecDigest ensemble, GecDevice *device, GecError *err);

// Readies a corrector for inference, after which it cannot be trained.
bool gec_corrector_pack(GecCorrector *corrector, bool as_int8, GecError *err);

void gec_models_free(GecModels *models);
