// Finished runs side by side, and beside the published figures.
#pragma once

#include "report/grid.h"
#include "report/systems.h"

typedef struct {
    const GecFinishedRun *runs;
    size_t n_runs;
    bool shows_setting[GEC_N_SETTINGS];
    bool shows_paper[GEC_N_PAPERS]; // all of its rows; a run of one of its configs brings that row anyway
} GecComparison;

// A row for each system and setting, and a column for each gold and metric. Runs that differ only in their
// seed are one system.
bool gec_comparison_grid(const GecComparison *comparison, GecArena *arena, GecGrid *grid, GecError *err);
