// The settings of [run].
#pragma once

#include "base/option.h"

typedef enum {
    CONFIG_FP32,
    CONFIG_BF16,
    CONFIG_INT16,
    CONFIG_FASTEST
} GecConfigPrecision; // as GecProductType

typedef struct {
    bool enabled;
    const char *dir;
    int seed;
    const char *device;
    int threads;
    GecConfigPrecision precision;
    bool share;
    double checkpoint_minutes;
    const char *cpu_alternative; // or NULL
    bool inherits_alternative;   // from an included file, so it only says that the config is for a GPU
} GecRunSection;
