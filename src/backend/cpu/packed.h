// The layout of packed weights. A panel holds a fixed number of rows, transposed: [words, panel rows], where
// a word is one f32 or four int8 values. In f32, the rows that do not fill a last panel stay as they were.
// In int8 that panel is padded, and the rows' scales follow it, and then a flag.
#pragma once

#include "backend/cpu/pool.h"

enum { GEC_WORD_BYTES = 4 };

static inline float *gec_cpu_int8_scales(GecMatrix packed, int panel_rows)
{
    return (float *)packed.data +
           (size_t)round_up(packed.n_rows, panel_rows) * divide_up(packed.n_cols, GEC_WORD_BYTES);
}

static inline bool *gec_cpu_int8_is_unrotated(GecMatrix packed)
{
    return (bool *)packed.data + gec_packed_int8_bytes(packed.n_rows, packed.n_cols) - GEC_WORD_BYTES;
}

void gec_cpu_unpack_int8(GecDevice *device, GecMatrix packed, GecInt8Rows *out);
void gec_cpu_read_packed_row(GecDevice *device, GecMatrix packed, int row, float *values);
void gec_cpu_write_packed_row(GecDevice *device, GecMatrix packed, int row, const float *values);
