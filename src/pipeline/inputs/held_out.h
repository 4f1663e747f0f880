// Keeps some training sentences out of all training, for [calibration].
#pragma once

#include "pipeline/run.h"

// Chooses run->data->held_out from run->data->train.
bool gec_run_choose_held_out(GecRun *run, GecError *err);

// Closes the set. That drops every pair whose source is held out, in whichever corpus it stands.
bool gec_run_drop_held_out(const GecRun *run, const char *key, GecTrainingSet *pairs, GecError *err);
