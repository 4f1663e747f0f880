// Keeps report.html and TensorBoard's curves up to date while a stage trains.
#pragma once

#include "pipeline/run.h"
#include "report/results.h"

// The caller sets the first three fields.
typedef struct {
    const GecRun *run;
    const char *stage;
    const GecResults *earlier; // of the stages before it
    const char *log_path, *report_path;
    GecPath events;
    double reported_at;
} GecRunWatch;

bool gec_run_watch(void *watch, const json_t *record, GecError *err); // as GecLogWatcher has it

void gec_run_introduce(const GecRun *run, GecResults *results); // fills in what is known before any stage
