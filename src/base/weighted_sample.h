// Draws an index with odds in proportion to its weight.
#pragma once

#include "base/random.h"

// `totals[i]` is the sum of the weights up to and including i's. Returns the index whose stretch holds
// `ticket`.
static inline size_t gec_weighted_find(const double *totals, size_t count, double ticket)
{
    size_t low = 0, high = count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (totals[middle] > ticket)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static inline size_t gec_weighted_sample(const double *totals, size_t count, GecRandom *random)
{
    return gec_weighted_find(totals, count, gec_draw_uniform(random) * totals[count - 1]);
}
