// Says what a run is about to do, and how much time and memory that will take.
#pragma once

#include "pipeline/forecast.h"
#include "pipeline/stage_state.h"

// Adds the plan to the forecast. Fails if a stage that is still to run cannot fit in the device's memory.
bool gec_plan_print(const GecRun *run, const GecStageStates *states, bool is_dry, GecForecast *forecast,
                    GecError *err);
