// The stages of a run, in the order that they happen.
#pragma once

#include "train/pipeline/cost.h"

typedef struct {
    const char *name;
    const char *output; // the file in the run's folder that it makes, or NULL
    // The settings that its result depends on, each a key or a whole "section.", ending in NULL. Unless it
    // stands alone, it depends on those of the stages before it too.
    const char *const *keys;
    bool stands_alone;
    bool (*is_enabled)(const GecRun *run);
    GecCost (*estimate)(const GecRun *run);
    // Returns its part of results.json. What it takes from `arena` lasts until it returns.
    json_t *(*run)(GecRun *run, GecArena *arena, GecError *err);
} GecStage;

extern const GecStage gec_stage_vocab, gec_stage_mlm, gec_stage_ged, gec_stage_train, gec_stage_sweep,
    gec_stage_eval;

extern const GecStoreFormat gec_tuned_bert_format;

// The run's vocabulary: that of model.init, or else the one it learnt.
GecVocab *gec_run_open_vocab(const GecRun *run, GecError *err);
