#include "train/pipeline/ledger.h"

#include <string.h>

#include "train/pipeline/inputs.h"

#define ROUNDS &gec_stage_train, &gec_stages_later[0], &gec_stages_later[1], &gec_stages_later[2]

// In the order that they run, each with the stages whose work it reads, if those are enabled.
static const struct {
    const GecStage *stage, *reads[8];
} STAGES[] = {
    {&gec_stage_vocab, {NULL}},
    {&gec_stage_mlm, {NULL}},
    {&gec_stage_ged, {&gec_stage_mlm}},
    {&gec_stage_reverse, {&gec_stage_vocab}},
    {&gec_stage_pseudo, {&gec_stage_vocab, &gec_stage_reverse}},
    {&gec_stage_pretrain, {&gec_stage_vocab, &gec_stage_pseudo}},
    {&gec_stage_train, {&gec_stage_vocab, &gec_stage_mlm, &gec_stage_ged, &gec_stage_pretrain}},
    {&gec_stages_later[0], {&gec_stage_mlm, &gec_stage_ged, &gec_stage_train}},
    {&gec_stages_later[1], {&gec_stage_mlm, &gec_stage_ged, &gec_stages_later[0]}},
    {&gec_stages_later[2], {&gec_stage_mlm, &gec_stage_ged, &gec_stages_later[1]}},
    {&gec_stage_ensemble, {ROUNDS}}, // a member of one ends before this
    {&gec_stage_calibration, {ROUNDS, &gec_stage_ensemble}},
    {&gec_stage_sweep, {ROUNDS, &gec_stage_ensemble, &gec_stage_calibration}},
    {&gec_stage_eval, {ROUNDS, &gec_stage_ensemble, &gec_stage_calibration, &gec_stage_sweep}},
    {&gec_stage_analysis, {&gec_stage_mlm, &gec_stage_ged, ROUNDS, &gec_stage_ensemble, &gec_stage_sweep}},
};

const GecStage *gec_stage_named(const char *name)
{
    for (size_t row = 0; row < GEC_COUNT(STAGES); row++)
        if (strcmp(STAGES[row].stage->name, name) == 0)
            return STAGES[row].stage;
    return NULL;
}

static bool has_file(const GecRun *run, const char *name, const char *suffix)
{
    GecPath path;
    GecError too_long;
    return gec_path_format(&path, &too_long, "%s/%s%s", run->config->run.dir, name, suffix) &&
           gec_file_exists(path.text);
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
        return gec_fail_blaming(err, "move the run's model away to train it again: %s", err->message);
    *is_of = json_equal(json_object_get(record, "address"),
                        json_object_get(json_object_get(description, "training"), "address"));
    json_decref(description);
    return true;
}

// The last round must have made model.h5. An earlier one has, if it was the last until another was added.
static bool trace_model(GecLedger *ledger, const GecRun *run, const json_t *record, GecPlannedStage *planned,
                        GecError *err)
{
    bool is_of;
    if (!gec_stage_is_round(planned->stage) || !has_file(run, GEC_MODEL_FILE, "") ||
        !json_object_get(record, "address") || json_object_get(record, "replaces"))
        return true;
    if (!find_if_model_is_of(run, record, &is_of, err))
        return false;
    if (!gec_stage_makes_model(run, planned->stage))
        planned->made_model = is_of && json_object_get(record, "summary");
    else if (!is_of)
        planned->change = "its " GEC_MODEL_FILE " is not the one that it made";
    ledger->keeps_model |= planned->made_model;
    return true;
}

// Up to 0.3.0, a round's inputs said whether another followed it.
static void forget_next_round(json_t *before, const GecPlannedStage *planned)
{
    for (int i = 0; gec_stage_is_round(planned->stage) && i < GEC_MAX_LATER_ROUNDS; i++) {
        GecScope key = gec_scope("%s.enabled", gec_stages_later[i].name);
        if (!json_object_get(planned->inputs, key.text))
            json_object_del(before, key.text);
    }
}

static bool judge(GecLedger *ledger, const GecRun *run, GecPlannedStage *planned, json_t *defaults,
                  bool follows_new_work, GecError *err)
{
    const GecStage *stage = planned->stage;
    json_t *record = json_object_get(ledger->records, stage->name),
           *before = json_object_get(record, "inputs");
    bool has_output = stage->output && has_file(run, gec_stage_output(run, stage), "");
    bool has_checkpoint = has_file(run, stage->name, ".checkpoint.h5");
    const char *change = before ? NULL : "stages.json does not say what it was made from";
    forget_next_round(before, planned);
    if (before && !gec_inputs_compare(run, before, planned->inputs, defaults, &change, err))
        return false;

    // A stage without an output has only figures to lose, and is simply run again.
    if (!stage->output && (change || follows_new_work || (stage->is_intact && !stage->is_intact(run))))
        return true;
    if (change) {
        bool risks_model =
            gec_stage_is_round(stage) && has_file(run, GEC_MODEL_FILE, "") && !ledger->keeps_model;
        bool risks_output = has_output && !gec_stage_makes_model(run, stage);
        planned->change = risks_output || has_checkpoint || risks_model ? change : NULL;
        planned->status = planned->change ? STAGE_STALE : STAGE_NEW;
        return true;
    }
    if (!trace_model(ledger, run, record, planned, err))
        return false;
    if (json_object_get(record, "summary") &&
        (!stage->output || planned->made_model || (has_output && !planned->change)))
        planned->status = STAGE_DONE;
    else if (has_checkpoint)
        planned->status = STAGE_STARTED;
    return true;
}

static bool reads(const GecRun *run, size_t row, const GecStage *earlier)
{
    if ((earlier == &gec_stage_mlm || earlier == &gec_stage_ged) &&
        gec_stage_is_plain_round(run, STAGES[row].stage))
        return false;
    for (size_t i = 0; i < GEC_COUNT(STAGES[row].reads); i++)
        if (STAGES[row].reads[i] == earlier)
            return true;
    return false;
}

static bool plan_stage(GecLedger *ledger, const GecRun *run, size_t row, json_t *defaults, GecError *err)
{
    GecPlannedStage *planned = &ledger->stages[ledger->n_stages++];
    *planned = (GecPlannedStage){.stage = STAGES[row].stage, .status = STAGE_NEW, .inputs = json_object()};
    bool ok = planned->inputs, follows_new_work = false;
    for (const GecPlannedStage *earlier = ledger->stages; earlier < planned; earlier++)
        if (reads(run, row, earlier->stage)) {
            ok = ok && json_object_update(planned->inputs, earlier->inputs) == 0;
            follows_new_work |= earlier->status != STAGE_DONE;
        }
    if (!ok || !gec_inputs_add(planned->inputs, run, planned->stage->keys) ||
        (gec_stage_is_round(planned->stage) && !gec_round_add_inputs(run, planned->stage, planned->inputs)))
        return gec_fail(err, "out of memory");
    return gec_inputs_address(run, planned->stage->name, planned->inputs, &planned->address, err) &&
           judge(ledger, run, planned, defaults, follows_new_work, err);
}

json_t *gec_ledger_read(const char *folder, GecError *err)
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

bool gec_ledger_open(GecLedger *ledger, const GecRun *run, GecError *err)
{
    *ledger = (GecLedger){.records = gec_ledger_read(run->config->run.dir, err)};
    const GecConfig *initial = ledger->records ? gec_config_defaults(run->arena, err) : NULL;
    json_t *defaults = initial ? gec_inputs_of_config(initial, err) : NULL;
    // Before there was a choice, all fusion averaged.
    bool ok =
        defaults && (defaults = gec_json_made(gec_json_with_text(defaults, "model.fusion", "average"), err));
    for (size_t row = 0; ok && row < GEC_COUNT(STAGES); row++) {
        if (run->member_number && STAGES[row].stage == &gec_stage_ensemble)
            break;
        ok = !STAGES[row].stage->is_enabled(run) || plan_stage(ledger, run, row, defaults, err);
    }
    json_decref(defaults);
    return ok;
}

void gec_ledger_close(GecLedger *ledger)
{
    for (size_t i = 0; i < ledger->n_stages; i++)
        json_decref(ledger->stages[i].inputs);
    json_decref(ledger->records);
}

double gec_ledger_seconds(const GecLedger *ledger)
{
    double seconds = 0;
    for (size_t i = 0; i < ledger->n_stages; i++) {
        const json_t *record = json_object_get(ledger->records, ledger->stages[i].stage->name);
        if (ledger->stages[i].status == STAGE_DONE)
            seconds += json_number_value(json_object_get(record, "seconds"));
    }
    return seconds;
}

static bool save(const GecLedger *ledger, const GecRun *run, GecError *err)
{
    const char *path = gec_run_path(run, "stages", ".json", err);
    return path && gec_json_write(path, ledger->records, err);
}

bool gec_stage_remove_checkpoints(const GecRun *run, const GecStage *stage, GecError *err)
{
    const char *checkpoint = gec_run_path(run, stage->name, ".checkpoint.h5", err);
    const char *stem = checkpoint ? gec_run_path(run, stage->name, "", err) : NULL;
    return stem && gec_file_remove(checkpoint, err) && gec_snapshots_remove(stem, err);
}

// Figures, also of stages that are switched off now, do not outlive the work that they measured.
static void forget_figures(GecLedger *ledger, const GecStage *stage)
{
    for (size_t row = 0; row < GEC_COUNT(STAGES); row++)
        for (size_t i = 0; i < GEC_COUNT(STAGES[row].reads); i++)
            if (STAGES[row].reads[i] == stage && !STAGES[row].stage->output)
                json_object_del(ledger->records, STAGES[row].stage->name);
}

bool gec_ledger_begin(GecLedger *ledger, const GecRun *run, const GecPlannedStage *planned, GecError *err)
{
    const GecStage *stage = planned->stage;
    if (planned->status != STAGE_STARTED && !gec_stage_remove_checkpoints(run, stage, err))
        return false;
    // An old output stays until the new one replaces it; without a summary, it no longer counts as done.
    bool replaces = gec_stage_makes_model(run, stage) && has_file(run, GEC_MODEL_FILE, "");
    json_t *record = json_pack("{ss sO ss so*}", "config", run->config->name, "inputs", planned->inputs,
                               "address", planned->address.hex, "replaces", replaces ? json_true() : NULL);
    if (json_object_set_new(ledger->records, stage->name, record) != 0)
        return gec_fail(err, "out of memory");
    forget_figures(ledger, stage);
    return save(ledger, run, err);
}

bool gec_ledger_finish(GecLedger *ledger, const GecRun *run, const GecPlannedStage *planned, json_t *record,
                       GecError *err)
{
    json_t *begun = json_object_get(ledger->records, planned->stage->name);
    json_object_del(begun, "replaces");
    return (json_object_update(begun, record) == 0 || gec_fail(err, "out of memory")) &&
           save(ledger, run, err);
}
