// Single elements of matrices in host memory, whatever their type.
#pragma once

#include <math.h>
#include <string.h>

#include "backend/ops.h"

// To nearest, ties to even.
static inline uint16_t gec_bf16_from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 0x7FC0 : (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

static inline float gec_bf16_to_float(uint16_t half)
{
    uint32_t bits = (uint32_t)half << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float gec_get(GecMatrix matrix, int row, int col)
{
    size_t at = (size_t)row * matrix.row_stride + col;
    return matrix.dtype == GEC_F32 ? ((float *)matrix.data)[at]
                                   : gec_bf16_to_float(((uint16_t *)matrix.data)[at]);
}

static inline void gec_put(GecMatrix matrix, int row, int col, float value)
{
    size_t at = (size_t)row * matrix.row_stride + col;
    if (matrix.dtype == GEC_F32)
        ((float *)matrix.data)[at] = value;
    else
        ((uint16_t *)matrix.data)[at] = gec_bf16_from_float(value);
}

static inline void gec_put_or_add(GecMatrix matrix, int row, int col, float value, bool accumulate)
{
    gec_put(matrix, row, col, accumulate ? gec_get(matrix, row, col) + value : value);
}

static inline void gec_add(GecMatrix matrix, int row, int col, float value)
{
    gec_put_or_add(matrix, row, col, value, true);
}

// What dropout multiplies an element by. Indices wrap at 2^32.
static inline float gec_dropout_factor(GecDropout dropout, uint32_t row, uint32_t n_cols, uint32_t col)
{
    if (dropout.rate == 0)
        return 1;
    float draw = gec_random_uniform(gec_random_key(*dropout.step_key, dropout.site), row * n_cols + col);
    return draw < dropout.rate ? 0 : 1 / (1 - dropout.rate);
}
