// The sentences that a run trains on, and those that it is measured on, to find what the two share.
#pragma once

#include "data/corpus/overlap.h"
#include "pipeline/run.h"

// Whether it is the source of a pair that some stage trains on.
bool gec_run_trains_on(const GecRun *run, GecWords sentence, bool *is_trained_on, GecError *err);
bool gec_run_count_seen(const GecRun *run, const GecM2 *gold, size_t *n_seen, GecError *err); // among those

// The sentences of the dev, test and calibration sets, and all their corrections.
bool gec_run_collect_held_out(const GecRun *run, GecArena *arena, GecSentenceSet *set, GecError *err);
