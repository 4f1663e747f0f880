// Finds what model.init names: a model.h5, or a pretrained model of some family.
#pragma once

#include "pipeline/run.h"

// Sets run->origins->shape, short of fusion: from model.init, which it checks and opens, or else from the
// config.
bool gec_run_find_shape(GecRun *run, bool may_download, GecError *err);

bool gec_run_count_weights(GecRun *run, GecError *err); // once the shape is whole

const char *gec_run_init_folder(const GecRun *run, GecError *err); // of a pretrained model
bool gec_run_kept_layers(const GecRun *run, GecKeptLayers *kept, GecError *err);
