// Chooses between a config for a GPU and its run.cpu_alternative.
#pragma once

#include "config/config.h"

typedef GecConfig *GecConfigReader(const char *path, const char *const *overrides, size_t n_overrides,
                                   GecArena *arena, GecError *err);

// Reads the config, and gives its alternative, with the same overrides, if the device is auto, there is no
// GPU, and the config's folder does not hold its own run.
const GecConfig *gec_config_read_for_machine(GecConfigReader *read, const char *path,
                                             const char *const *overrides, size_t n_overrides,
                                             GecArena *arena, GecError *err);
