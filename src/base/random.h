// Counter-based random numbers: each is a function of a key and an index, so there is no state to save,
// and every back end draws alike. CUDA code includes this header too.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define GEC_PORTABLE static inline __host__ __device__
#else
#define GEC_PORTABLE static inline
#endif

// Derives an independent key, as from a seed and a step, or from a step's key and a site (SplitMix64).
GEC_PORTABLE uint64_t gec_random_key(uint64_t key, uint64_t index)
{
    uint64_t x = key + (index + 1) * 0x9E3779B97F4A7C15u;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9u;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBu;
    return x ^ (x >> 31);
}

// 32-bit arithmetic only, so that it vectorises. The key enters twice: added alone, it would make
// every stream a shifted copy of one sequence.
GEC_PORTABLE uint32_t gec_random_bits(uint64_t key, uint32_t index)
{
    uint32_t x = index + (uint32_t)key;
    x = (x ^ (x >> 16)) * 0x7FEB352Du;
    x ^= (uint32_t)(key >> 32);
    x = (x ^ (x >> 15)) * 0x846CA68Bu;
    return x ^ (x >> 16);
}

// In [0, 1).
GEC_PORTABLE float gec_random_uniform(uint64_t key, uint32_t index)
{
    return (float)(gec_random_bits(key, index) >> 8) * (1.0f / (1 << 24));
}

// A stream, for host code that draws one number after another.
typedef struct {
    uint64_t key, n_drawn;
} GecRandom;

double gec_draw_uniform(GecRandom *random); // in [0, 1)
double gec_draw_normal(GecRandom *random);
size_t gec_draw_below(GecRandom *random, size_t bound);
void gec_shuffle(GecRandom *random, size_t *items, size_t count);
