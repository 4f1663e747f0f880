#include "pipeline/stage.h"

#include <malloc.h>
#include <math.h>
#include <string.h>

#include "pipeline/watch.h"

const GecStage *gec_stage_named(const char *name)
{
    const GecStage *const *row = gec_stages;
    while (*row && strcmp((*row)->name, name) != 0)
        row++;
    return *row;
}

bool gec_stage_makes_model(const GecRun *run, const GecStage *stage)
{
    return stage->round == gec_run_last_round(run);
}

const char *gec_stage_output(const GecRun *run, const GecStage *stage)
{
    return gec_stage_makes_model(run, stage) ? GEC_MODEL_FILE : stage->output;
}

static json_t *run_in_arena(GecStageContext *context, GecError *err)
{
    const GecStage *stage = context->stage;
    void *result = gec_arena_alloc(context->arena, 1, stage->result_bytes, err);
    if (!result)
        return NULL;
    gec_record_clear(stage->result_fields, result);
    json_t *json =
        stage->run(context, result, err) ? gec_record_json(stage->result_fields, result, err) : NULL;
    return !json || stage->gives_own_keys ? json : gec_json_made(json_pack("{so}", stage->name, json), err);
}

json_t *gec_stage_run(GecStageContext *context, GecError *err)
{
    json_t *summary = (context->arena = gec_arena_new(err)) ? run_in_arena(context, err) : NULL;
    gec_arena_free(context->arena);
    malloc_trim(0); // so that what a stage freed does not add to the next one's memory
    return summary;
}

bool gec_stage_train_loop(GecStageContext *context, GecTask *task, GecLoopSettings settings,
                          GecLoopState *state, GecError *err)
{
    const GecRun *run = context->run;
    settings.stage = context->stage->name;
    double updates_per_epoch = ceil((double)task->n_train_batches / settings.batches_per_update);
    if (!context->keeps_whole_warmup)
        settings.schedule.warmup =
            gec_fitted_warmup(settings.schedule.warmup, settings.max_epochs * updates_per_epoch);
    settings.checkpoint_seconds = 60 * run->config->run.checkpoint_minutes;
    GecRunWatch watch = {run, settings.stage, .earlier = context->earlier};
    settings.watcher = (GecLogWatcher){gec_run_watch, &watch};
    settings.trainer.ranks = run->env->ranks;
    settings.trainer.seed = gec_run_key(run, settings.stage, GEC_DRAW_DROPOUT);
    if (!(settings.log_path = gec_run_path(run, "log", ".jsonl", err)) ||
        !(settings.checkpoint_path = gec_run_path(run, settings.stage, ".checkpoint.h5", err)) ||
        !(settings.snapshot_stem = gec_run_path(run, settings.stage, "", err)) ||
        !gec_train_loop(task, &settings, state, err))
        return false;
    context->resumed_seconds = state->earlier_seconds;
    return true;
}
