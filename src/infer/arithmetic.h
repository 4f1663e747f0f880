// Whether a model runs in int8 or in floating point.
#pragma once

#include "backend/ops.h"

typedef enum {
    GEC_ARITHMETIC_STORED, // as the model was tuned and scored, where the device can
    GEC_ARITHMETIC_INT8,
    GEC_ARITHMETIC_UNROUNDED, // the weights as the file has them
    GEC_ARITHMETIC_EXACT,     // in fp32, and without pruning
} GecArithmetic;

// From the two flags, which exclude each other.
bool gec_arithmetic_choose(bool int8, bool exact, GecArithmetic *arithmetic, GecError *err);

bool gec_takes_int8(GecArithmetic arithmetic, bool was_tuned_in_int8, const GecDevice *device);
bool gec_needs_fp32(GecArithmetic arithmetic,
                    const GecDevice *device); // even of weights that are stored in int8
