// A run's settings, read from an INI file and the command line. sections/ declares every key.
#pragma once

#include <jansson.h>

#include "train/config/sections/data.h"
#include "train/config/sections/decode.h"
#include "train/config/sections/model.h"
#include "train/config/sections/pseudo.h"
#include "train/config/sections/run.h"
#include "train/config/sections/scoring.h"
#include "train/config/sections/train.h"
#include "train/config/sections/tuning.h"

typedef struct {
    const char *path;          // of the file, as given
    const char *name;          // the file's name without folder and extension
    const char *stands_in_for; // the path of a config for a GPU, whose run.cpu_alternative this is; or NULL
    GecRunSection run;
    GecDataSection data;
    GecVocabSection vocab;
    GecBertSection bert;
    GecTuningSection mlm, ged;
    GecModelSection model;
    GecPseudoSection pseudo;
    GecMaskingSection masking;
    GecTrainSection reverse, pretrain, train;
    GecTrainSection later[GEC_MAX_LATER_ROUNDS]; // the enabled ones come first
    GecEnsembleSection ensemble;
    GecDecodeSection decode;
    GecCalibrationSection calibration;
    GecSweepSection sweep;
    GecEvalSection eval;
    GecAnalysisSection analysis;
} GecConfig;

// Each override is "section.key=value"; a bad one is a usage error. The config lives in `arena`.
GecConfig *gec_config_read(const char *path, const char *const *overrides, size_t n_overrides,
                           GecArena *arena, GecError *err);

// For overrides that are common to several configs: only "section.enabled" switches a section on.
GecConfig *gec_config_read_as_one_of_many(const char *path, const char *const *overrides, size_t n_overrides,
                                          GecArena *arena, GecError *err);

// Every key as its section's table has it, with nothing settled.
const GecConfig *gec_config_defaults(GecArena *arena, GecError *err);

// The effective settings, {section: {key: value}}, for the caller to release. Every section is there, a
// stage's with its "enabled". Choices, "unlimited" and corpus lists are text as a config has them; unset
// text is null.
json_t *gec_config_to_json(const GecConfig *config, GecError *err);
