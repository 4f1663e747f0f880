// What the plans so far would do. A dry run leaves nothing on disk, so the next plan learns it from here.
#pragma once

#include <stdio.h>

#include "pipeline/stage_state.h"

typedef struct {
    GecArena *arena;
    GEC_LIST(const char *) stages; // each by the folder that would hold it, its name and its address
    int n_plans;
    double seconds;
} GecForecast;

// Sets *is_new unless an earlier call had this stage for this folder.
bool gec_forecast_add(GecForecast *forecast, const char *folder, const GecStageState *state, bool *is_new,
                      GecError *err);

// The time of all the plans, if there are several.
void gec_forecast_print(const GecForecast *forecast, FILE *stream);
