// The settings of [decode].
#pragma once

#include "base/option.h"

typedef struct {
    bool enabled;
    int int8, shortlist, beam, batch, apd_max_gram, max_length_b;
    double length_penalty, max_length_a, margin;
} GecDecodeSection;
