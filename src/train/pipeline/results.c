#include "train/pipeline/results.h"

#include "train/log.h"
#include "train/report/report.h"

static json_t *gather(GecRun *run, const GecLedger *ledger, GecError *err)
{
    GecDigest digest;
    bool has_model = run->config->train.enabled;
    if (has_model && !(gec_run_corrector(run, err) && gec_corrector_digest(run->corrector, &digest, err)))
        return NULL;
    json_t *results = json_pack("{ss ss ss sO s[]}", "name", run->config->name, "version", GEC_VERSION,
                                "device", run->device->description, "corpora", run->corpora, "stages");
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
    json_t *rest = json_pack("{sf ss* so}", "seconds", total_seconds, "weights_digest",
                             has_model ? digest.hex : NULL, "config", gec_config_to_json(run->config, err));
    return gec_json_made(gec_json_merged(results, rest), err);
}

bool gec_results_write(GecRun *run, const GecLedger *ledger, GecError *err)
{
    const char *log_path = gec_run_path(run, "log", ".jsonl", err),
               *plot_path = gec_run_path(run, "lambda", ".svg", err);
    const char *results_path = gec_run_path(run, "results", ".json", err);
    const char *report_path = gec_run_path(run, "report", ".html", err);
    json_t *results = log_path && plot_path && results_path && report_path ? gather(run, ledger, err) : NULL;
    json_t *log = results ? gec_log_read(log_path, err) : NULL, *sweep = json_object_get(results, "sweep");
    bool ok = log && gec_json_write(results_path, results, err) &&
              gec_report_write(report_path, results, log, err) &&
              (!sweep || gec_report_write_lambda_plot(plot_path, sweep, err));
    json_decref(log);
    json_decref(results);
    if (!ok)
        return false;
    if (run->corrector)
        printf("model    %s/model.h5\n", run->config->run.dir);
    printf("results  %s\nreport   %s\n", results_path, report_path);
    return true;
}
