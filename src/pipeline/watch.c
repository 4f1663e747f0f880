#include "pipeline/watch.h"

#include "backend/device.h"
#include "base/progress.h"
#include "report/report.h"
#include "report/tensorboard.h"
#include "train/log.h"

void gec_run_introduce(const GecRun *run, GecResults *results)
{
    results->name = run->config->name;
    results->version = GEC_VERSION;
    results->device = run->env->device->description;
    results->precision = gec_product_type_names[run->env->device->product_type];
    results->corpora = run->data->listings;
}

static bool begin(GecRunWatch *watch, GecError *err)
{
    const GecRun *run = watch->run;
    const char *folder = gec_run_path(run, "tensorboard", "", err);
    if (!folder || !(folder = gec_run_final_path(run, folder, err)) ||
        !(watch->log_path = gec_run_path(run, "log", ".jsonl", err)) ||
        !(watch->report_path = gec_run_path(run, "report", ".html", err)))
        return false;
    json_t *records = gec_log_read_stage(watch->log_path, watch->stage, err);
    bool ok = records && gec_events_begin(folder, watch->stage, records, &watch->events, err);
    json_decref(records);
    return ok;
}

static bool write_report(GecRunWatch *watch, GecError *err)
{
    GecResults results = *watch->earlier;
    gec_run_introduce(watch->run, &results);
    json_t *log = gec_log_read(watch->log_path, err);
    bool ok = log && (results.config = gec_config_to_json(watch->run->config, err)) &&
              gec_report_write_so_far(watch->report_path, &results, log, watch->stage, err);
    json_decref(log ? results.config : NULL);
    json_decref(log);
    watch->reported_at = gec_clock_seconds();
    return ok;
}

bool gec_run_watch(void *state, const json_t *record, GecError *err)
{
    GecRunWatch *watch = state;
    bool is_due = !record || json_object_get(record, "dev_loss") ||
                  gec_clock_seconds() - watch->reported_at >= GEC_REPORT_REFRESH_SECONDS;
    return (record ? gec_events_add(watch->events.text, record, err) : begin(watch, err)) &&
           (!is_due || watch->run->member_number || write_report(watch, err)); // a member has no report
}
