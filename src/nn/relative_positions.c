#include "nn/relative_positions.h"

#include <math.h>

// Half of the buckets are single distances, and the others grow in proportion.
static int bucket_of_distance(int distance, int n_buckets, int reach)
{
    const double rounding = 1e-9; // some distances lie just on a boundary
    int n_exact = n_buckets / 2;
    if (distance < n_exact)
        return distance;
    double share = log((double)distance / n_exact) / log((double)reach / n_exact);
    return GEC_MIN(n_exact + (int)(share * (n_buckets - n_exact) + rounding), n_buckets - 1);
}

GecRelativePositions gec_relative_positions(GecTape *tape, const GecParam *table, int reach, bool is_causal)
{
    int32_t *buckets = table ? gec_tape_scratch(tape, 2 * reach + 1, sizeof *buckets) : NULL;
    if (!buckets)
        return (GecRelativePositions){0};
    int n_each_way = table->master.n_rows / (is_causal ? 1 : 2);
    for (int distance = 0; distance <= reach; distance++) {
        buckets[reach - distance] = bucket_of_distance(distance, n_each_way, reach);
        if (distance && !is_causal)
            buckets[reach + distance] = n_each_way + buckets[reach - distance];
    }
    return (GecRelativePositions){table, gec_tape_upload(tape, buckets, 2 * reach + 1, sizeof *buckets),
                                  reach};
}
