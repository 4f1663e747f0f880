#include "pipeline/stage_state.h"

#include <string.h>

#include "infer/model_file.h"
#include "pipeline/stage_settings.h"

static bool has_file(const GecRun *run, const char *name, const char *suffix)
{
    GecPath path;
    GecError too_long;
    return gec_path_format(&path, &too_long, "%s/%s%s", gec_run_folder(run).text, name, suffix) &&
           gec_file_exists(path.text);
}

static bool find_if_usable(const GecStageStates *states, const GecRun *run, const char *name,
                           const char *suffix, bool *is_usable, GecError *err)
{
    if (!(*is_usable = has_file(run, name, suffix)) || !states->redoes_damaged)
        return true;
    const char *path = gec_run_path(run, name, suffix, err);
    GecStore *store = path ? gec_store_open(path, (GecStoreFormat){NULL, INT_MAX}, err) : NULL;
    *is_usable = store && gec_store_verify(store, err);
    gec_store_close(store);
    return *is_usable || !gec_is_out_of_memory(err);
}

// A model holds the address of the stage that made it. That tells a run's own model, even one saved just
// before a kill, from one that was put in its place.
static bool find_if_model_is_of(const GecRun *run, const json_t *record, bool *is_of, GecError *err)
{
    const char *path = gec_run_path(run, GEC_MODEL_FILE, "", err);
    GecStore *store = path ? gec_store_open(path, gec_model_format, err) : NULL;
    json_t *description = store ? gec_store_get_json(store, "corrector", err) : NULL;
    gec_store_close(store);
    if (!description)
        return gec_fail_blaming(err, "add --redo to train the run's model again: %s", err->message);
    *is_of = json_equal(json_object_get(record, "address"),
                        json_object_get(json_object_get(description, "training"), "address"));
    json_decref(description);
    return true;
}

// The last round must have made model.h5. An earlier one has, if it was the last until another was added.
static bool check_model_origin(GecStageStates *states, const GecRun *run, const json_t *record,
                               GecStageState *state, GecError *err)
{
    bool is_of, has_model;
    if (!state->stage->round || !json_object_get(record, "address") || json_object_get(record, "replaces"))
        return true;
    if (!find_if_usable(states, run, GEC_MODEL_FILE, "", &has_model, err))
        return false;
    if (!has_model)
        return true;
    if (!find_if_model_is_of(run, record, &is_of, err))
        return false;
    if (!gec_stage_makes_model(run, state->stage))
        state->made_model = is_of && json_object_get(record, "summary");
    else if (!is_of)
        state->change = "its " GEC_MODEL_FILE " is not the one that it made";
    states->keeps_model |= state->made_model;
    return true;
}

// Up to 0.3.0, a round's inputs said whether another followed it.
static void forget_next_round(json_t *before, const GecStageState *state)
{
    for (int round = 2; state->stage->round && round < 2 + GEC_MAX_LATER_ROUNDS; round++) {
        GecName key = gec_name("%s.enabled", gec_round_name(round).text);
        if (!json_object_get(state->inputs, key.text))
            json_object_del(before, key.text);
    }
}

static bool find_status(GecStageStates *states, const GecRun *run, GecStageState *state, json_t *defaults,
                        bool follows_new_work, GecError *err)
{
    const GecStage *stage = state->stage;
    json_t *record = json_object_get(states->records, stage->name),
           *before = json_object_get(record, "inputs");
    bool has_output = false, has_checkpoint;
    if ((stage->output && !find_if_usable(states, run, gec_stage_output(run, stage), "", &has_output, err)) ||
        !find_if_usable(states, run, stage->name, ".checkpoint.h5", &has_checkpoint, err))
        return false;
    const char *change = before ? NULL : "stages.json does not say what it was made from";
    forget_next_round(before, state);
    if (before && !gec_settings_compare(run, before, state->inputs, defaults, &change, err))
        return false;

    // A stage without an output has only figures to lose, and is simply run again.
    if (!stage->output && (change || follows_new_work ||
                           (stage->is_intact && !stage->is_intact(&(GecStageContext){run, .stage = stage}))))
        return true;
    if (change) {
        bool risks_model = stage->round && has_file(run, GEC_MODEL_FILE, "") && !states->keeps_model;
        bool risks_output = has_output && !gec_stage_makes_model(run, stage);
        state->change = risks_output || has_checkpoint || risks_model ? change : NULL;
        state->status = state->change ? STAGE_STALE : STAGE_NEW;
        return true;
    }
    if (!check_model_origin(states, run, record, state, err))
        return false;
    if (json_object_get(record, "summary") &&
        (!stage->output || state->made_model || (has_output && !state->change)))
        state->status = STAGE_DONE;
    else if (has_checkpoint)
        state->status = STAGE_STARTED;
    state->keeps_whole_warmup = state->status == STAGE_STARTED && (!json_object_get(record, "address") ||
                                                                   json_object_get(record, "whole_warmup"));
    return true;
}

static bool lists_as_read(const GecStage *stage, const GecStage *earlier)
{
    for (const char *const *name = stage->reads; name && *name; name++)
        if (strcmp(*name, earlier->name) == 0)
            return true;
    return false;
}

static bool plan_stage(GecStageStates *states, const GecStageContext *context, json_t *defaults,
                       GecError *err)
{
    const GecRun *run = context->run;
    const GecStage *stage = context->stage;
    GecStageState *state = &states->stages[states->n_stages++];
    *state = (GecStageState){.stage = stage, .status = STAGE_NEW, .inputs = json_object()};
    bool ok = state->inputs, follows_new_work = false;
    for (const GecStageState *earlier = states->stages; earlier < state; earlier++)
        if (lists_as_read(stage, earlier->stage) &&
            !(stage->skips && stage->skips(context, earlier->stage->name))) {
            ok = ok && json_object_update(state->inputs, earlier->inputs) == 0;
            follows_new_work |= earlier->status != STAGE_DONE;
        }
    if (!ok || !gec_settings_select(state->inputs, run, state->stage->keys) ||
        (stage->add_inputs && !stage->add_inputs(context, state->inputs)))
        return gec_fail(err, "out of memory");
    return gec_settings_address(run, state->stage->name, state->inputs, &state->address, err) &&
           find_status(states, run, state, defaults, follows_new_work, err);
}

json_t *gec_stage_states_read(const char *folder, GecError *err)
{
    GecPath path;
    json_t *records;
    json_error_t problem = {0};
    if (!gec_path_format(&path, err, "%s/stages.json", folder))
        return NULL;
    if (!gec_file_exists(path.text))
        return gec_json_made(json_object(), err);
    if (!gec_json_parse_file(path.text, &records, &problem, err))
        return NULL;
    if (json_is_object(records))
        return records;
    json_decref(records);
    gec_error_set(err, "%s:%d: %s; delete the file and add --redo to start again", path.text, problem.line,
                  problem.text);
    return NULL;
}

bool gec_stage_states_open(GecStageStates *states, const GecRun *run, bool redoes_damaged, GecError *err)
{
    *states = (GecStageStates){.records = gec_stage_states_read(gec_run_folder(run).text, err),
                               .redoes_damaged = redoes_damaged};
    const GecConfig *initial = states->records ? gec_config_defaults(run->env->arena, err) : NULL;
    json_t *defaults = initial ? gec_settings_of_config(initial, err) : NULL;
    // What was done before there was a choice.
    json_t *unchosen = json_pack("{ss ss}", "model.fusion", "average", "run.precision", "fp32");
    bool ok = defaults && (json_object_update(defaults, unchosen) == 0 || gec_fail(err, "out of memory"));
    json_decref(unchosen);
    for (const GecStage *const *row = gec_stages;
         ok && *row && !(run->member_number && (*row)->trains_members); row++) {
        GecStageContext context = {run, .stage = *row};
        ok = !(*row)->is_enabled(&context) || plan_stage(states, &context, defaults, err);
    }
    json_decref(defaults);
    return ok;
}

void gec_stage_states_close(GecStageStates *states)
{
    for (size_t i = 0; i < states->n_stages; i++)
        json_decref(states->stages[i].inputs);
    json_decref(states->records);
    *states = (GecStageStates){0};
}

double gec_stage_states_seconds(const GecStageStates *states)
{
    double seconds = 0;
    for (size_t i = 0; i < states->n_stages; i++) {
        const json_t *record = json_object_get(states->records, states->stages[i].stage->name);
        if (states->stages[i].status == STAGE_DONE)
            seconds += json_number_value(json_object_get(record, "seconds"));
    }
    return seconds;
}

bool gec_stage_states_results(const GecStageStates *states, GecArena *arena, GecResults *results,
                              GecError *err)
{
    json_t *json = json_object();
    for (size_t i = 0; i < states->n_stages; i++) {
        json_t *summary =
            json_object_get(json_object_get(states->records, states->stages[i].stage->name), "summary");
        json = json_is_object(summary) ? gec_json_merged(json, json_incref(summary)) : json;
    }
    return gec_results_parse(gec_json_made(json, err), arena, results, err);
}

static bool save(const GecStageStates *states, const GecRun *run, GecError *err)
{
    const char *path = gec_run_path(run, "stages", ".json", err);
    return path && gec_json_write(path, states->records, err);
}

bool gec_stage_remove_checkpoints(const GecRun *run, const GecStage *stage, GecError *err)
{
    const char *checkpoint = gec_run_path(run, stage->name, ".checkpoint.h5", err);
    const char *stem = checkpoint ? gec_run_path(run, stage->name, "", err) : NULL;
    return stem && gec_file_remove(checkpoint, err) && gec_snapshots_remove(stem, err);
}

// Figures, also of stages that are switched off now, do not outlive the work that they measured.
static void forget_figures(GecStageStates *states, const GecStage *stage)
{
    for (const GecStage *const *row = gec_stages; *row; row++)
        if (lists_as_read(*row, stage) && !(*row)->output)
            json_object_del(states->records, (*row)->name);
}

bool gec_stage_states_begin(GecStageStates *states, const GecRun *run, const GecStageState *state,
                            GecError *err)
{
    const GecStage *stage = state->stage;
    if (state->status != STAGE_STARTED && !gec_stage_remove_checkpoints(run, stage, err))
        return false;
    // An old output stays until the new one replaces it; without a summary, it no longer counts as done.
    bool replaces = gec_stage_makes_model(run, stage) && has_file(run, GEC_MODEL_FILE, "");
    json_t *record = json_pack("{ss sO ss so* so*}", "config", run->config->name, "inputs", state->inputs,
                               "address", state->address.hex, "replaces", replaces ? json_true() : NULL,
                               "whole_warmup", state->keeps_whole_warmup ? json_true() : NULL);
    if (json_object_set_new(states->records, stage->name, record) != 0)
        return gec_fail(err, "out of memory");
    forget_figures(states, stage);
    return save(states, run, err);
}

bool gec_stage_states_finish(GecStageStates *states, const GecRun *run, const GecStageState *state,
                             json_t *record, GecError *err)
{
    json_t *begun = json_object_get(states->records, state->stage->name);
    json_object_del(begun, "replaces");
    return (json_object_update(begun, record) == 0 || gec_fail(err, "out of memory")) &&
           save(states, run, err);
}
