// The model that a run has trained, with the other members of its ensemble. Stages open the files, so that
// what they measure is what users get.
#pragma once

#include "infer/ensemble.h"
#include "pipeline/run.h"

// model.h5 first, as `correct` takes them.
bool gec_run_model_paths(const GecRun *run, GecTextList *paths, GecError *err);

// With the config's decoding settings and the model's shortcuts. To be closed even after a failure.
bool gec_run_open_models(const GecRun *run, GecEnsemble *models, GecError *err);
bool gec_run_open_models_as(const GecRun *run, GecArithmetic arithmetic, GecEnsemble *models, GecError *err);

// Stores their decoding settings in model.h5, and their policy: as its own, or as that of its ensemble.
bool gec_run_save_policy(const GecRun *run, const GecEnsemble *models, GecError *err);

// Stores the config's decoding settings in model.h5, if it has others. Gives them, and the digest of its
// weights.
bool gec_run_finish_model(const GecRun *run, GecDigest *digest, GecDecodeSettings *decode, GecError *err);
