// Finds and checks the clean text that [pseudo] names.
#pragma once

#include "pipeline/run.h"

bool gec_run_find_clean_text(GecRun *run, GecError *err); // after the dev and test sets
