// A run's results as one offline page, and its plots as SVG files.
#pragma once

#include "report/results.h"

// `log` is an array of the records of the run's log, or NULL.
bool gec_report_write(const char *path, const GecResults *results, const json_t *log, GecError *err);
// The same while `stage` trains. A browser loads it again this often.
enum { GEC_REPORT_REFRESH_SECONDS = 30 };
bool gec_report_write_so_far(const char *path, const GecResults *results, const json_t *log,
                             const char *stage, GecError *err);

bool gec_report_write_lambda_plot(const char *path, const GecSweepResult *sweep, GecError *err);
bool gec_report_write_states_plot(const char *path, const GecHiddenStates *states, GecError *err);
