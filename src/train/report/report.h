// A run's results as one offline page. Any key of `results` may be absent, and `log` may be NULL.
#pragma once

#include <jansson.h>

#include "base/error.h"

// `results` is the object of results.json; `log` is an array of the records of the run's log.
bool gec_report_write(const char *path, const json_t *results, const json_t *log, GecError *err);

// The lambda plot alone, as an SVG file. `sweep` is the "sweep" of the results.
bool gec_report_write_lambda_plot(const char *path, const json_t *sweep, GecError *err);
