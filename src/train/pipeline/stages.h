// The stages of a run, in the order that they happen.
#pragma once

#include "train/pipeline/cost.h"

typedef struct {
    const char *name;
    const char *output; // the file in the run's folder that it makes, or NULL
    // The settings that its result depends on, ending in NULL: each a key, a whole "section.", or a "!key" to
    // leave out of a section that follows. It also depends on those of the stages whose files it reads, which
    // ledger.c lists.
    const char *const *keys;
    bool trains; // so every rank runs it, though only rank 0 may write
    bool (*is_enabled)(const GecRun *run);
    bool (*is_intact)(const GecRun *run); // if set, false makes a finished stage without an output run again
    GecCost (*estimate)(const GecRun *run);
    // Returns its part of results.json. What it takes from `arena` lasts until it returns.
    json_t *(*run)(GecRun *run, GecArena *arena, GecError *err);
} GecStage;

extern const GecStage gec_stage_vocab, gec_stage_mlm, gec_stage_ged, gec_stage_reverse, gec_stage_pseudo,
    gec_stage_pretrain, gec_stage_train, gec_stages_later[GEC_MAX_LATER_ROUNDS], gec_stage_ensemble,
    gec_stage_calibration, gec_stage_sweep, gec_stage_eval, gec_stage_analysis;

#define GEC_MODEL_FILE "model.h5"

const GecStage *gec_stage_named(const char *name);                       // or NULL
bool gec_stage_is_round(const GecStage *stage);                          // [train] or a later one
bool gec_stage_makes_model(const GecRun *run, const GecStage *stage);    // as the last round of training does
bool gec_stage_is_plain_round(const GecRun *run, const GecStage *stage); // which reads no BERT
// Adds the inputs that a round has only in some runs, beside its `keys`. False when out of memory.
bool gec_round_add_inputs(const GecRun *run, const GecStage *stage, json_t *inputs);
const char *gec_stage_output(const GecRun *run, const GecStage *stage);

// The run's vocabulary: that of model.init, or else the one it learnt.
GecVocab *gec_run_open_vocab(const GecRun *run, GecError *err);
