#pragma once

#include <stdint.h>

// A sentence as numbered pieces.
typedef struct {
    int32_t *items;
    int count;
} GecIds;
