// The runs whose models [combine] joins.
#pragma once

#include "pipeline/run.h"

// The config of a member, with the command line's keys for the device and the data. Its folder is beside the
// combination's.
const GecConfig *gec_combined_config(const GecConfig *config, size_t member, GecArena *arena, GecError *err);

// Once they have run: finds their models, and checks that none has learnt from the held-out sentences.
bool gec_run_find_combined(GecRun *run, bool is_dry, GecError *err);
