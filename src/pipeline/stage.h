// A stage of a run. Each is one file in stages/, which says what the stage reads, writes and costs, and one
// row in stage_table.c.
#pragma once

#include "pipeline/cost.h"
#include "train/loop.h"

typedef struct GecStage GecStage;

// All but `run` and `stage` are set only while the stage runs.
typedef struct {
    const GecRun *run;
    const GecStage *stage;
    GecArena *arena;           // lasts until the stage's result is stored
    const char *address;       // a digest of the stage's inputs
    const GecResults *earlier; // of the stages before it; only on rank 0
    bool keeps_whole_warmup;
    double resumed_seconds; // for the stage to set: what earlier attempts spent on it
} GecStageContext;

struct GecStage {
    const char *name;
    const char *output; // the file in the run's folder that it makes, or NULL
    const char *const
        *reads; // earlier stages that it uses, if they are enabled; it depends on their keys too
    // Each is "a.key" or a whole "section."; a "!a.key" before the section leaves that key out.
    const char *const *keys;
    int round;           // of training on real pairs, from 1; or 0
    bool trains;         // so every rank runs it, though only rank 0 may write
    bool trains_members; // of an ensemble, which run the stages before this one

    bool (*is_enabled)(const GecStageContext *);
    GecCost (*estimate)(const GecStageContext *);

    // Its part of results.json is a struct, which `run` gets with every field absent. That goes under the
    // stage's name, unless it `gives_own_keys`.
    const GecField *result_fields;
    size_t result_bytes;
    bool gives_own_keys;
    bool (*run)(GecStageContext *, void *result, GecError *err);

    // Each of these may be NULL.
    bool (*prepare)(GecRun *, GecError *err);                 // checks its inputs before any work
    bool (*skips)(const GecStageContext *, const char *read); // whether this run ignores that one of `reads`
    bool (*add_inputs)(const GecStageContext *, json_t *inputs); // keys that matter only in some runs
    bool (*is_intact)(const GecStageContext *); // false makes a finished stage without an output run again
};

#define GEC_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define GEC_ROUNDS "train", "train.2", "train.3", "train.4", "combine"
#define GEC_RESULT(Type, fields) .result_fields = (fields), .result_bytes = sizeof(Type)

enum { GEC_MAX_STAGES = 32 };
extern const GecStage *const gec_stages[]; // in the order that they run, ending in NULL

const GecStage *gec_stage_named(const char *name);                    // or NULL
bool gec_stage_makes_model(const GecRun *run, const GecStage *stage); // as the last round does
const char *gec_stage_output(const GecRun *run, const GecStage *stage);

// Runs the stage with an arena of its own. Returns its part of results.json.
json_t *gec_stage_run(GecStageContext *context, GecError *err);

// Fills in the paths and the seed that follow from the stage's name, and trains.
bool gec_stage_train_loop(GecStageContext *context, GecTask *task, GecLoopSettings settings,
                          GecLoopState *state, GecError *err);
