// Runs every stage of a config, in order, and picks up where an earlier attempt stopped.
#pragma once

#include <stdio.h>

#include "config/config.h"
#include "pipeline/forecast.h"
#include "train/ranks/ranks.h"

typedef struct {
    bool dry_run;          // check everything and print the plan, but write nothing
    bool redo;             // discard stages that were made from other settings or data, rather than refuse
    FILE *out;             // in place of stdout, if set
    GecRanks *ranks;       // or NULL
    GecForecast *forecast; // for the dry runs of several configs, whose caller then prints it; or NULL
} GecPipelineOptions;

bool gec_pipeline_run(const GecConfig *config, GecPipelineOptions options, GecArena *arena, GecError *err);
