// Python's random numbers (MT19937), which the official GLEU draws its references with.
#pragma once

#include <stdint.h>

enum { GEC_TWISTER_WORDS = 624 };

typedef struct {
    uint32_t state[GEC_TWISTER_WORDS];
    int next;
} GecTwister;

void gec_twister_seed(GecTwister *twister, uint32_t seed);       // random.seed(seed)
double gec_twister_uniform(GecTwister *twister);                 // random.random()
uint32_t gec_twister_below(GecTwister *twister, uint32_t bound); // random.randrange(bound) of Python 3
