// A run's settings, section by section. sections/ declares every key.
#pragma once

#include "config/sections/data.h"
#include "config/sections/decode.h"
#include "config/sections/kinds.h"
#include "config/sections/model.h"
#include "config/sections/pseudo.h"
#include "config/sections/run.h"
#include "config/sections/scoring.h"
#include "config/sections/train.h"
#include "config/sections/tuning.h"

// The sections, as the manual lists them: the struct of the settings, its field, and the table of the keys.
// Each struct starts with `enabled`, which says that the config has the section.
// clang-format off
#define GEC_SECTIONS_TO_TRAIN(X) \
    X(GecRunSection, run, gec_section_run) \
    X(GecDataSection, data, gec_section_data) \
    X(GecVocabSection, vocab, gec_section_vocab) \
    X(GecBertSection, bert, gec_section_bert) \
    X(GecTuningSection, mlm, gec_section_mlm) \
    X(GecTuningSection, ged, gec_section_ged) \
    X(GecModelSection, model, gec_section_model) \
    X(GecTaggerSection, tagger, gec_section_tagger) \
    X(GecPseudoSection, pseudo, gec_section_pseudo) \
    X(GecDistillSection, distill, gec_section_distill) \
    X(GecTrainSection, reverse, gec_section_reverse) \
    X(GecTrainSection, pretrain, gec_section_pretrain) \
    X(GecTrainSection, train, gec_section_train)
#define GEC_SECTIONS_AFTER_TRAIN(X) \
    X(GecMaskingSection, masking, gec_section_masking) \
    X(GecEnsembleSection, ensemble, gec_section_ensemble) \
    X(GecCombineSection, combine, gec_section_combine) \
    X(GecDecodeSection, decode, gec_section_decode) \
    X(GecCalibrationSection, calibration, gec_section_calibration) \
    X(GecSweepSection, sweep, gec_section_sweep) \
    X(GecEvalSection, eval, gec_section_eval) \
    X(GecAnalysisSection, analysis, gec_section_analysis)
// clang-format on
#define GEC_SECTIONS(X) GEC_SECTIONS_TO_TRAIN(X) GEC_SECTIONS_AFTER_TRAIN(X)
#define GEC_SECTION_FIELD(Settings, field, table) Settings field;

typedef struct {
    const char *path;          // of the file, as given
    const char *name;          // the file's name without folder and extension
    const char *stands_in_for; // the path of a config for a GPU, whose run.cpu_alternative this is; or NULL
    GecTextList overrides;     // from the command line
    GEC_SECTIONS(GEC_SECTION_FIELD)
    GecTrainSection later[GEC_MAX_LATER_ROUNDS]; // [train.2] and so on; the enabled ones come first
} GecConfig;

static inline bool gec_config_makes_corrector(const GecConfig *config)
{
    return config->train.enabled || config->combine.enabled;
}
