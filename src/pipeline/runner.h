// Runs the stages that are left to do, or takes them from the cache that runs share.
#pragma once

#include "pipeline/stage_state.h"

bool gec_run_stages(const GecRun *run, GecStageStates *states, GecError *err);
