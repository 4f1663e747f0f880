// Python's random numbers (MT19937), which the official GLEU draws its references with.
#pragma once

#include <stdint.h>

enum { GEC_MT19937_WORDS = 624 };

typedef struct {
    uint32_t state[GEC_MT19937_WORDS];
    int next;
} GecMt19937;

void gec_mt19937_seed(GecMt19937 *generator, uint32_t seed);       // random.seed(seed)
double gec_mt19937_uniform(GecMt19937 *generator);                 // random.random()
uint32_t gec_mt19937_below(GecMt19937 *generator, uint32_t bound); // random.randrange(bound) of Python 3
