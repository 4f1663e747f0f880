// Reads the training and development corpora that a config names.
#pragma once

#include "pipeline/run.h"

bool gec_run_read_corpora(GecRun *run, GecError *err);
