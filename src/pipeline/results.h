// Writes a finished run's results.json, report.html and plots.
#pragma once

#include "pipeline/stage_state.h"

bool gec_results_write(const GecRun *run, const GecStageStates *states, GecError *err);
