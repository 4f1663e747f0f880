// A config is layers of settings, each over the last: defaults, included files, the file, the command line.
#pragma once

#include "config/options.h"

typedef struct {
    GecConfig *config;
    GecArena *arena;
    bool is_switched_off[GEC_N_SECTIONS];                 // by "enabled = false", rather than by being absent
    bool is_set[GEC_N_SECTIONS][GEC_MAX_SECTION_OPTIONS]; // by a layer above the defaults
    bool overrides_keep_switches;                         // to name a section there does not switch it on
    int n_files;
} GecLayers;

bool gec_layers_add_defaults(GecLayers *layers, GecError *err);
bool gec_layers_add_file(GecLayers *layers, const char *path, GecError *err);
bool gec_layers_add_overrides(GecLayers *layers, const char *const *overrides, size_t count, GecError *err);
