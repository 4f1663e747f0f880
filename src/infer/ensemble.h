// One model or more, loaded to run as one corrector. Right-to-left members re-rank what the others find.
#pragma once

#include "infer/model_corrector.h"
#include "infer/model_file.h"

// It points into itself, and so must stay where it was opened.
typedef struct {
    GecCorrector *corrector; // its policy is the one that was chosen for just these models, or else zeroed
    GecModel **members;      // the first one's settings stand for all
    int n_members;
    GecDigest digest; // as GecEnsemblePolicy has it; empty for one model, however often it is named
    bool is_swept_for_other_models; // so those settings do not apply
    bool is_int8;

    GecAnnotator *annotator;
    GecModelCorrector opened;
} GecEnsemble;

typedef struct {
    const char *const *paths; // each as gec_model_file_load takes it
    size_t n_paths;
    GecArithmetic arithmetic;
    const char *language; // of the edits' types: "english", "neutral", or NULL for the first model's
    GecModelInput input;
    bool is_offline; // nothing is downloaded or printed
} GecEnsembleSpec;

// Packs the weights for inference. `ensemble` is to be freed even after a failure.
bool gec_ensemble_open(GecEnsemble *ensemble, const GecEnsembleSpec *spec, GecDevice *device, GecError *err);
void gec_ensemble_close(GecEnsemble *ensemble);

// Stores decoding settings in a model.h5 and the policy of the models that `ensemble` names.
// The file is read anew, since the model that ran may have been rounded to int8.
bool gec_model_file_amend(const char *path, GecDecodeSettings decode, const GecEditPolicy *policy,
                          GecDigest ensemble, GecDevice *device, GecError *err);
