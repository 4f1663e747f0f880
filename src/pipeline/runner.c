#include "pipeline/runner.h"

#include <math.h>

#include "base/progress.h"
#include "pipeline/folder.h"
#include "pipeline/rank_sync.h"
#include "pipeline/stage_cache.h"

// Returns the record: {seconds, summary}.
static json_t *run_and_time(const GecRun *run, const GecStageStates *states, const GecStageState *state,
                            GecError *err)
{
    double started_at = gec_clock_seconds();
    GecResults earlier;
    GecStageContext context = {run, state->stage, .address = state->address.hex, &earlier,
                               state->keeps_whole_warmup};
    bool ok = gec_stage_states_results(states, run->env->arena, &earlier, err);
    if (ok && state->stage->trains)
        gec_rank_sync_stage(&context);
    json_t *summary = ok ? gec_stage_run(&context, err) : NULL;
    json_decref(earlier.json);
    if (!summary)
        return NULL;
    double seconds = round(10 * (context.resumed_seconds + gec_clock_seconds() - started_at)) / 10;
    fprintf(stderr, "%s: done in %s\n", state->stage->name, gec_duration(seconds).text);
    return gec_json_made(json_pack("{sf so}", "seconds", seconds, "summary", summary), err);
}

// It goes into the cache before stages.json calls it done, so no kill leaves it done and not cached.
static bool run_stage(const GecRun *run, GecStageStates *states, const GecStageState *state, GecError *err)
{
    GecCacheEntry entry;
    json_t *record = NULL;
    bool ok = gec_stage_cache_open(&entry, run, state, err) &&
              gec_stage_states_begin(states, run, state, err) &&
              gec_stage_cache_get(&entry, run, state->stage, &record, err);
    if (record)
        fprintf(stderr, "%s: reused from %s\n", state->stage->name, entry.folder.text);
    else if (ok)
        ok = (record = run_and_time(run, states, state, err)) &&
             gec_stage_cache_put(&entry, run, state, record, err);
    gec_stage_cache_close(&entry);
    ok = ok && gec_stage_states_finish(states, run, state, record, err);
    json_decref(record);
    return ok;
}

static bool keep_model_as_output(const GecRun *run, const GecStage *stage, GecError *err)
{
    const char *model = gec_run_path(run, GEC_MODEL_FILE, "", err);
    const char *output = model ? gec_run_path(run, stage->output, "", err) : NULL;
    return output && gec_file_link_or_copy(model, output, err);
}

bool gec_run_stages(const GecRun *run, GecStageStates *states, GecError *err)
{
    const char *outputs = gec_run_path(run, "outputs", "", err);
    if (!outputs || !gec_make_folders(gec_run_folder(run).text, err))
        return false;
    gec_remove_drafts(gec_run_folder(run).text);
    gec_remove_drafts(outputs);
    for (size_t i = 0; i < states->n_stages; i++) {
        const GecStageState *state = &states->stages[i];
        if ((state->status != STAGE_DONE && !run_stage(run, states, state, err)) ||
            (state->made_model && !keep_model_as_output(run, state->stage, err)) ||
            !gec_stage_remove_checkpoints(run, state->stage, err))
            return gec_fail_within(err, "%s", state->stage->name);
    }
    return true;
}
