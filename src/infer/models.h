// Model files, loaded to run as one: an ensemble, which any right-to-left ones re-rank.
#pragma once

#include "infer/proofread.h"

typedef struct {
    GecCorrector **members; // the first one's settings stand for all
    int n_members;
    GecPredictor *predictor;
    GecAnnotator *annotator;
    bool hides_categories;
    GecWordReader detector; // of the first member that has one; else zeroed
    GecDigest ensemble;     // as GecEnsemblePolicy has it; empty for one model, however often it is named
    GecEditPolicy policy;   // chosen for just these models; otherwise zeroed
    bool has_other_picks;   // which were chosen for another set of models
    bool is_int8;
} GecModels;

typedef enum {
    GEC_ARITHMETIC_STORED, // as the first model was tuned and scored, where the device can
    GEC_ARITHMETIC_INT8,
    GEC_ARITHMETIC_EXACT,
} GecArithmetic;

// From a caller's two wishes, which exclude each other.
bool gec_arithmetic_choose(bool int8, bool exact, GecArithmetic *arithmetic, GecError *err);

typedef struct {
    const char *const *paths; // each as gec_corrector_load takes it
    size_t n_paths;
    GecArithmetic arithmetic;
    const char *language; // of the edits' types: "english", "neutral", or NULL for the first model's
    bool is_offline;      // nothing is downloaded or printed
} GecModelsSpec;

// Packs the weights for inference. `models` is to be freed even after a failure.
bool gec_models_open(GecModels *models, const GecModelsSpec *spec, GecDevice *device, GecError *err);
void gec_models_free(GecModels *models);

// Corrects as these models were tuned to. The caller gives it λ values and a floor.
GecProofreader gec_models_proofreader(const GecModels *models);

// Stores decoding settings in a model.h5 and, unless NULL, the policy of the models that `ensemble` names.
// The file is read anew, since the model that ran may have been rounded to int8.
bool gec_model_file_amend(const char *path, GecDecodeSettings decode, const GecEditPolicy *policy,
                          GecDigest ensemble, GecDevice *device, GecError *err);

// Readies a corrector for inference, after which it cannot be trained.
bool gec_corrector_pack(GecCorrector *corrector, bool as_int8, GecError *err);
