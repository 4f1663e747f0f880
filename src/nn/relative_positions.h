// T5's positions (Raffel et al. 2020): each head has a learnt bias for each bucket of distances from query to
// key.
#pragma once

#include "tensor/tape.h"
#include "tensor/weights.h"

typedef struct {
    const GecParam *table;  // [buckets, heads]
    const int32_t *buckets; // on the device, as GecPositionBias has them
    int reach;
} GecRelativePositions;

// For one pass. Distances from `reach` on share a bucket. Without a table, the result is zeroed.
GecRelativePositions gec_relative_positions(GecTape *tape, const GecParam *table, int reach, bool is_causal);
