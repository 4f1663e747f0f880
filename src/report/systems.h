// Groups finished runs that differ only in their seed, and says what each group learnt from.
#pragma once

#include "report/scored_sets.h"

typedef struct {
    const char *folder;
    GecResults results;
} GecFinishedRun;

typedef struct {
    const GecFinishedRun *run;
    GecScoredSets sets;
} GecSeededRun;

typedef struct {
    const char *config; // its name
    const char *label;  // that name or, where systems share it, the first run's folder
    const char *data;   // "W&I, FCE (62,660 sentences); without NUCLE"
    size_t n_models;    // above 1 for an ensemble
    GEC_LIST(GecSeededRun) runs;
} GecSystem;

typedef GEC_LIST(GecSystem) GecSystems;

bool gec_systems_group(const GecFinishedRun *runs, size_t n_runs, GecArena *arena, GecSystems *systems,
                       GecError *err);
