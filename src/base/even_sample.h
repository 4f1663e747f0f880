// Evenly spaced samples. Corpora are often sorted, as BEA-dev is by proficiency, so their start is no sample.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

// Whether item `index` of `count` is in the sample of `n_wanted`.
static inline bool gec_is_sampled(size_t index, size_t count, size_t n_wanted)
{
    return n_wanted >= count || (index * n_wanted + count / 2) % count + n_wanted >= count;
}

// Copies the sample to `out`, which may be `items`, and returns its size.
static inline size_t gec_sample(void *out, const void *items, size_t count, size_t item_bytes,
                                size_t n_wanted)
{
    size_t n_taken = 0;
    for (size_t i = 0; i < count; i++)
        if (gec_is_sampled(i, count, n_wanted))
            memmove((char *)out + n_taken++ * item_bytes, (const char *)items + i * item_bytes, item_bytes);
    return n_taken;
}
