// The stage in which a finished model corrects text, and the pairs that it leaves for [pretrain].
#pragma once

#include "pipeline/run.h"

const GecTrainingSet *gec_run_distilled_pairs(const GecRun *run, GecArena *arena, GecError *err);
