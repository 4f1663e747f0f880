// stages.json: what each stage of a run was made from, and what it found. It decides what a rerun skips,
// resumes or refuses.
#pragma once

#include "pipeline/stage.h"

typedef enum {
    STAGE_NEW,
    STAGE_STARTED, // has a checkpoint
    STAGE_DONE,
    STAGE_STALE, // has work that was made from other settings or data
} GecStageStatus;

typedef struct {
    const GecStage *stage;
    GecStageStatus status;
    json_t *inputs;
    GecDigest address;       // of its inputs
    const char *change;      // why it would replace a file: "train.lr was 0.001 and is now 0.002"; or NULL
    bool made_model;         // it was the last round until another was added, so its output is model.h5
    bool keeps_whole_warmup; // as release 0.1.0, which began it, did
} GecStageState;

typedef struct {
    json_t *records; // stage name → {config, inputs, address, seconds, summary}; the last two once it is done
    GecStageState stages[GEC_MAX_STAGES]; // the enabled ones
    size_t n_stages;
    bool keeps_model;    // model.h5 can be replaced without loss, since an earlier round takes it
    bool redoes_damaged; // a damaged output or checkpoint counts as absent
} GecStageStates;

json_t *gec_stage_states_read(const char *folder, GecError *err); // the records; none if it holds no run

// To be closed even after a failure.
bool gec_stage_states_open(GecStageStates *states, const GecRun *run, bool redoes_damaged, GecError *err);
void gec_stage_states_close(GecStageStates *states);

double
gec_stage_states_seconds(const GecStageStates *states); // of the stages that were done when it was opened

// The results of the stages that are done by now. Release results->json even after a failure.
bool gec_stage_states_results(const GecStageStates *states, GecArena *arena, GecResults *results,
                              GecError *err);

// Clears away what the stage left, unless it is to be resumed.
bool gec_stage_states_begin(GecStageStates *states, const GecRun *run, const GecStageState *state,
                            GecError *err);
bool gec_stage_states_finish(GecStageStates *states, const GecRun *run, const GecStageState *state,
                             json_t *record, GecError *err);

bool gec_stage_remove_checkpoints(const GecRun *run, const GecStage *stage, GecError *err);
