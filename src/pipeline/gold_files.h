// Writes the gold that a score was measured on into outputs/, if the run tokenised, joined or sampled it. So
// `score` can give every figure again.
#pragma once

#include "pipeline/run.h"

// Names the files in each method's `copy`.
bool gec_gold_files_write(const GecRun *run, GecResults *results, GecError *err);
