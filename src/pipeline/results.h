// Ends a run: writes its results.json, report.html and plots, and lets it replace any earlier run in its
// folder.
#pragma once

#include "pipeline/stage_state.h"

bool gec_results_write(const GecRun *run, const GecStageStates *states, GecError *err);
