// How a model decodes unless it is told otherwise.
#pragma once

#include <stdbool.h>

// A hypothesis may have max_length_a * (source pieces) + max_length_b pieces.
typedef struct {
    int beam, apd_max_gram;
    double length_penalty, max_length_a;
    int max_length_b;
    bool int8; // it was tuned and scored in int8, so a CPU uses int8 by default
} GecDecodeSettings;

#define GEC_USUAL_DECODE                                                                                     \
    ((GecDecodeSettings){                                                                                    \
        .beam = 5, .apd_max_gram = 3, .length_penalty = 1, .max_length_a = 2, .max_length_b = 10})
