#include "pipeline/results.h"

#include "base/escape.h"
#include "pipeline/gold_files.h"
#include "pipeline/members.h"
#include "pipeline/replacement.h"
#include "pipeline/stages/common/trained_model.h"
#include "pipeline/watch.h"
#include "report/report.h"
#include "train/log.h"

// Lists the model files, and says beside each score whether one model or several made it.
static bool add_models(const GecRun *run, GecResults *results, GecError *err)
{
    GecDigest digest;
    GecDecodeSettings decode;
    if (!gec_run_model_paths(run, &results->models, err) || !gec_run_finish_model(run, &digest, &decode, err))
        return false;
    for (size_t i = 0; i < results->models.count; i++)
        if (!(results->models.items[i] = gec_run_final_path(run, results->models.items[i], err)))
            return false;
    const char *system = results->models.count > 1 ? "ensemble" : "single";
    if (results->sweep)
        results->sweep->method.system = system;
    if (results->test)
        results->test->method.system = system;
    for (size_t i = 0; i < results->sets.count; i++)
        results->sets.items[i].method.system = system;
    results->int8 = decode.int8;
    return (results->weights_digest = gec_arena_printf(run->env->arena, err, "%s", digest.hex));
}

// Adds what no stage gives to what the stages found.
static bool describe_run(const GecRun *run, const GecStageStates *states, GecResults *results, GecError *err)
{
    gec_run_introduce(run, results);
    results->seconds = 0;
    for (size_t i = 0; i < states->n_stages; i++) {
        const char *name = states->stages[i].stage->name;
        GecStageTime *time = GEC_PUSH(run->env->arena, &results->stages, err);
        if (!time)
            return false;
        double seconds =
            json_number_value(json_object_get(json_object_get(states->records, name), "seconds"));
        *time = (GecStageTime){name, seconds, gec_training_of(results, name).updates};
        results->seconds += seconds;
    }
    return (results->config = gec_config_to_json(run->config, err)) &&
           gec_gold_files_write(run, results, err) &&
           (!gec_config_makes_corrector(run->config) || add_models(run, results, err));
}

// The stages that GecResults has no member for keep the keys that they gave.
static bool write_json(const char *path, const GecResults *results, GecError *err)
{
    json_t *json = gec_record_json(gec_results_fields, results, err);
    bool ok = json &&
              (json_object_update_missing(json, results->json) == 0 || gec_fail(err, "out of memory")) &&
              gec_json_write(path, json, err);
    json_decref(json);
    return ok;
}

static bool write_plots(const GecRun *run, const GecResults *results, GecError *err)
{
    const GecHiddenStates *states = results->analysis ? results->analysis->hidden_states : NULL;
    const char *lambda_path = gec_run_path(run, "lambda", ".svg", err);
    const char *states_path = gec_run_path(run, "hidden-states", ".svg", err);
    return lambda_path && states_path &&
           (!results->sweep || gec_report_write_lambda_plot(lambda_path, results->sweep, err)) &&
           (!states || gec_report_write_states_plot(states_path, states, err));
}

static void print_path(FILE *out, const char *label, const char *path)
{
    fprintf(out, "%-9s", label);
    gec_write_escaped(out, path, GEC_AS_TERMINAL);
    fputs("\n", out);
}

static void print_verdict(const GecSweepResult *sweep)
{
    const GecScore *balance = sweep->settings[GEC_BALANCE];
    if (balance)
        fprintf(stderr,
                "At its defaults, on dev: precision %.1f, recall %.1f, F0.5 %.1f (%.1f to %.1f); %.1f false "
                "alarms per 1,000 words of correct text.\n",
                100 * balance->precision, 100 * balance->recall, 100 * balance->f,
                100 * balance->interval.low, 100 * balance->interval.high,
                balance->false_alarms_per_1000_words);
    if (*sweep->warning) {
        gec_write_escaped(stderr, sweep->warning, GEC_AS_TERMINAL);
        fputs("\n", stderr);
    }
}

bool gec_results_write(const GecRun *run, const GecStageStates *states, GecError *err)
{
    const char *log_path = gec_run_path(run, "log", ".jsonl", err);
    const char *results_path = gec_run_path(run, "results", ".json", err);
    const char *report_path = gec_run_path(run, "report", ".html", err);
    GecResults results = {0};
    json_t *log = NULL;
    bool ok = log_path && results_path && report_path &&
              gec_stage_states_results(states, run->env->arena, &results, err) &&
              describe_run(run, states, &results, err) && (log = gec_log_read(log_path, err)) &&
              write_json(results_path, &results, err) && gec_report_write(report_path, &results, log, err) &&
              write_plots(run, &results, err) &&
              (results_path = gec_run_final_path(run, results_path, err)) &&
              (report_path = gec_run_final_path(run, report_path, err)) && gec_replacement_commit(run, err) &&
              gec_members_set_aside(run, err);
    if (ok) {
        FILE *out = run->env->out;
        for (size_t i = 0; i < results.models.count; i++)
            print_path(out, "model", results.models.items[i]);
        print_path(out, "results", results_path);
        print_path(out, "report", report_path);
        fflush(out);
    }
    if (ok && results.sweep)
        print_verdict(results.sweep);
    json_decref(log);
    json_decref(results.config);
    json_decref(results.json);
    return ok;
}
