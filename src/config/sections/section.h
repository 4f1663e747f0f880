// A section of a config: its name and its keys.
#pragma once

#include "base/option.h"

typedef struct {
    const char *name;
    const GecOption *options;
    size_t n_options;
    const char *help;
} GecSection;
