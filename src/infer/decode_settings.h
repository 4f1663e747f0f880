// How a model decodes unless it is told otherwise.
#pragma once

#include <stdbool.h>

// A hypothesis may have max_length_a * (source pieces) + max_length_b pieces.
typedef struct {
    int beam, apd_max_gram;
    double length_penalty, max_length_a;
    int max_length_b;
    double margin; // how far a hypothesis may fall behind the best, in log-probability; 0 prunes none
    int shortlist; // with a margin: the first pieces, among which a copy may be confirmed; or 0
    bool int8;     // it was tuned and scored in int8, so a CPU uses int8 by default
} GecDecodeSettings;

#define GEC_MAX_MARGIN 100
#define GEC_SAFE_MARGIN 2 // of a model that no run has tried

#define GEC_USUAL_DECODE                                                                                     \
    ((GecDecodeSettings){                                                                                    \
        .beam = 5, .apd_max_gram = 3, .length_penalty = 1, .max_length_a = 2, .max_length_b = 10})
