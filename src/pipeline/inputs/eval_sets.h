// Reads and checks the test sets that [eval] names.
#pragma once

#include "pipeline/run.h"

bool gec_run_read_eval_sets(GecRun *run, GecError *err); // after the dev set
