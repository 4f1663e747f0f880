// Reads environment variables.
#pragma once

#include <stdlib.h>

// NULL if it is unset or empty.
static inline const char *gec_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}
