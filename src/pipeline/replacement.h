// A finished run is replaced whole or not at all. Further work on it goes on in a folder within it, which
// starts with links to the run's files, and takes their place once it has its own results.
#pragma once

#include "pipeline/stage_state.h"

// If the run is finished but has stages to do, makes that folder or finds it again, and sets
// env->replacement. `states` and the members' must then be opened anew.
bool gec_replacement_begin(const GecRun *run, const GecStageStates *states, GecError *err);

// Does nothing without a replacement.
bool gec_replacement_commit(const GecRun *run, GecError *err);

// Completes a commit that was cut off, if there is one. The caller must not hold the folder.
bool gec_replacement_recover(const char *dir, GecError *err);
