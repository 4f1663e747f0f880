// A sentence as the ids of its pieces.
#pragma once

#include <stdint.h>

enum { GEC_MAX_SEQUENCE = 1024 }; // pieces, and so the keys that one query can attend to

typedef struct {
    int32_t *items;
    int count;
} GecIds;
