// A rotation that int8 applies to both operands, and that therefore leaves their product as it is. Pretrained
// models have a few weights and activations far larger than the rest, and it spreads each over eight places.
#pragma once

#include <string.h>

#include "backend/ops.h"

// Each whole block is an [8, 16] matrix, which is multiplied by the orthonormal Hadamard matrix of order 8.
// The rest is copied. It is its own inverse, and `out` may be `in`.
static inline __attribute__((always_inline)) void gec_rotate_blocks(const float *in, int count, float *out)
{
    enum { ORDER = 8, WIDTH = GEC_INT8_BLOCK / ORDER };
    const float one_over_root_8 = 0.35355339f;
    for (; count >= GEC_INT8_BLOCK; count -= GEC_INT8_BLOCK, in += GEC_INT8_BLOCK, out += GEC_INT8_BLOCK) {
#pragma omp simd
        for (int j = 0; j < WIDTH; j++) {
            const float *x = in + j;
            float a0 = x[0] + x[WIDTH], a1 = x[0] - x[WIDTH];
            float a2 = x[2 * WIDTH] + x[3 * WIDTH], a3 = x[2 * WIDTH] - x[3 * WIDTH];
            float a4 = x[4 * WIDTH] + x[5 * WIDTH], a5 = x[4 * WIDTH] - x[5 * WIDTH];
            float a6 = x[6 * WIDTH] + x[7 * WIDTH], a7 = x[6 * WIDTH] - x[7 * WIDTH];
            float b0 = a0 + a2, b1 = a1 + a3, b2 = a0 - a2, b3 = a1 - a3;
            float b4 = a4 + a6, b5 = a5 + a7, b6 = a4 - a6, b7 = a5 - a7;
            float *y = out + j;
            y[0] = (b0 + b4) * one_over_root_8;
            y[WIDTH] = (b1 + b5) * one_over_root_8;
            y[2 * WIDTH] = (b2 + b6) * one_over_root_8;
            y[3 * WIDTH] = (b3 + b7) * one_over_root_8;
            y[4 * WIDTH] = (b0 - b4) * one_over_root_8;
            y[5 * WIDTH] = (b1 - b5) * one_over_root_8;
            y[6 * WIDTH] = (b2 - b6) * one_over_root_8;
            y[7 * WIDTH] = (b3 - b7) * one_over_root_8;
        }
    }
    if (count)
        memmove(out, in, count * sizeof *out);
}
