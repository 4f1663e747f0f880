// Keeps the ranks of a data-parallel run in step. Rank 0 runs the pipeline as a single process would, and
// tells the others which stage to train. They read the same inputs and write nothing. Without ranks, these
// do nothing.
#pragma once

#include "pipeline/stage.h"

// Makes run->config this rank's: every update_freq counts the batches of all ranks, and run.threads is a
// share of the cores. The other ranks wait here until rank 0 has opened the run, to learn its kind of device.
bool gec_rank_sync_config(GecRun *run, GecError *err);

// Once the run is open: checks that every rank found the same inputs, and connects their devices.
bool gec_rank_sync_inputs(const GecRun *run, GecError *err);

// Rank 0 names the next stage, of a run or of its member; none ends the other ranks.
void gec_rank_sync_stage(const GecStageContext *context);
bool gec_rank_sync_follow(GecRun *run, GecError *err); // trains each stage that rank 0 names
