#include "train/pipeline/results.h"

#include "base/escape.h"
#include "train/log.h"
#include "train/pipeline/gold_files.h"
#include "train/report/markup.h"
#include "train/report/report.h"

static bool name_system(json_t *figures, size_t n_models)
{
    return !figures ||
           json_object_set_new(figures, "system", json_string(n_models > 1 ? "ensemble" : "single")) == 0;
}

// Lists the model files, and says beside each score whether one model or several made it.
static bool add_models(GecRun *run, json_t *results, GecError *err)
{
    size_t n_models;
    GecDigest digest;
    const GecModels *models = gec_run_models(run, err);
    const char **paths = models ? gec_run_model_paths(run, &n_models, err) : NULL;
    gec_models_free(&run->models); // opening them stored the decoding settings; the digest needs the room
    run->models = (GecModels){0};
    if (!paths || !gec_run_weights_digest(run, &digest, err))
        return false;
    const json_t *sets = json_object_get(results, "sets");
    bool ok = json_object_update_new(results, json_pack("{ss sb s[]}", "weights_digest", digest.hex, "int8",
                                                        gec_run_decodes_in_int8(run), "models")) == 0 &&
              name_system(json_object_get(results, "sweep"), n_models) &&
              name_system(json_object_get(results, "test"), n_models);
    for (size_t i = 0; ok && i < n_models; i++)
        ok = json_array_append_new(json_object_get(results, "models"), json_string(paths[i])) == 0;
    for (size_t i = 0; ok && i < json_array_size(sets); i++)
        ok = name_system(json_array_get(sets, i), n_models);
    return ok || gec_fail(err, "out of memory");
}

static json_t *gather(GecRun *run, const GecLedger *ledger, GecError *err)
{
    json_t *results = json_pack("{ss ss ss ss sO s[]}", "name", run->config->name, "version", GEC_VERSION,
                                "device", run->device->description, "precision",
                                run->trains_in_bf16 ? "bf16" : "fp32", "corpora", run->corpora, "stages");
    double total_seconds = 0;
    for (size_t i = 0; i < ledger->n_stages; i++) {
        const char *name = ledger->stages[i].stage->name;
        json_t *record = json_object_get(ledger->records, name),
               *summary = json_object_get(record, "summary");
        double seconds = json_number_value(json_object_get(record, "seconds"));
        total_seconds += seconds;
        json_t *line = json_pack("{ss sf sO*}", "name", name, "seconds", seconds, "updates",
                                 json_object_get(json_object_get(summary, name), "updates"));
        bool is_listed = json_array_append_new(json_object_get(results, "stages"), line) == 0;
        results = gec_json_merged(results, is_listed ? json_incref(summary) : NULL);
    }
    json_t *rest =
        json_pack("{sf so}", "seconds", total_seconds, "config", gec_config_to_json(run->config, err));
    results = gec_json_made(gec_json_merged(results, rest), err);
    if (!results || (gec_gold_files_write(run, results, err) &&
                     (!run->config->train.enabled || add_models(run, results, err))))
        return results;
    json_decref(results);
    return NULL;
}

static bool write_plots(const GecRun *run, const json_t *results, GecError *err)
{
    const json_t *sweep = json_object_get(results, "sweep");
    const json_t *states = json_object_get(json_object_get(results, "analysis"), "hidden_states");
    const char *lambda_path = gec_run_path(run, "lambda", ".svg", err);
    const char *states_path = gec_run_path(run, "hidden-states", ".svg", err);
    return lambda_path && states_path && (!sweep || gec_report_write_lambda_plot(lambda_path, sweep, err)) &&
           (!states || gec_report_write_states_plot(states_path, states, err));
}

static void print_path(FILE *out, const char *label, const char *path)
{
    fprintf(out, "%-9s", label);
    gec_write_escaped(out, path, GEC_AS_TERMINAL);
    fputs("\n", out);
}

static void print_verdict(const json_t *sweep)
{
    const json_t *balance = json_object_get(json_object_get(sweep, "settings"), "balance");
    const json_t *interval = json_object_get(balance, "interval");
    if (balance)
        fprintf(stderr,
                "At its defaults, on dev: precision %.1f, recall %.1f, F0.5 %.1f (%.1f to %.1f); %.1f false "
                "alarms per 1,000 words of correct text.\n",
                100 * gec_json_number(balance, "precision"), 100 * gec_json_number(balance, "recall"),
                100 * gec_json_number(balance, "f"), 100 * json_number_value(json_array_get(interval, 0)),
                100 * json_number_value(json_array_get(interval, 1)),
                gec_json_number(balance, "false_alarms_per_1000_words"));
    if (json_object_get(sweep, "warning")) {
        gec_write_escaped(stderr, gec_json_text(sweep, "warning"), GEC_AS_TERMINAL);
        fputs("\n", stderr);
    }
}

bool gec_results_write(GecRun *run, const GecLedger *ledger, GecError *err)
{
    const char *log_path = gec_run_path(run, "log", ".jsonl", err);
    const char *results_path = gec_run_path(run, "results", ".json", err);
    const char *report_path = gec_run_path(run, "report", ".html", err);
    json_t *results = log_path && results_path && report_path ? gather(run, ledger, err) : NULL;
    json_t *log = results ? gec_log_read(log_path, err) : NULL;
    bool ok = log && gec_json_write(results_path, results, err) &&
              gec_report_write(report_path, results, log, err) && write_plots(run, results, err);
    if (ok) {
        const json_t *models = json_object_get(results, "models");
        for (size_t i = 0; i < json_array_size(models); i++)
            print_path(run->out, "model", json_string_value(json_array_get(models, i)));
        print_path(run->out, "results", results_path);
        print_path(run->out, "report", report_path);
        fflush(run->out);
        print_verdict(json_object_get(results, "sweep"));
    }
    json_decref(log);
    json_decref(results);
    return ok;
}
