// Short formatted names, such as that of a tensor or a config key, passed by value.
#pragma once

#include "base/error.h"

typedef struct {
    char text[128];
} GecName;

GEC_PRINTF(1) GecName gec_name(const char *format, ...);
