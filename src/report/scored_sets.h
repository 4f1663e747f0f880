// The scores in a run's results, in one form, whichever stage measured them.
#pragma once

#include "report/published.h"
#include "report/results.h"

typedef struct {
    const GecMethod *method;
    const char *name, *split;
    const char *metric;                     // its name; "" if the gold is hidden
    const GecBenchmark *benchmark;          // or NULL
    bool is_unofficial;                     // it has the benchmark's name, but other bytes
    const GecScore *scores[GEC_N_SETTINGS]; // NULL if not measured
} GecScoredSet;

typedef GEC_LIST(GecScoredSet) GecScoredSets;

// The sets of [eval], then the dev sets of the sweep and of detection. They point into `results`.
bool gec_scored_sets(const GecResults *results, GecArena *arena, GecScoredSets *sets, GecError *err);

const char *gec_metric_title(const char *metric); // "ERRANT" for "errant"
bool gec_has_one_figure(const char *metric);      // as GLEU has, rather than precision, recall and F
