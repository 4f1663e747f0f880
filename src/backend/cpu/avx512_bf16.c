// Products in bf16 with f32 sums, for AVX-512 with BF16.
#include "backend/cpu/kernels/prelude.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512bw,avx512bf16,fma"))),            \
                             apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,avx512bw,avx512bf16,fma")
#endif

#include "backend/cpu/avx512.h"

INLINE void step_row(Vec sums[TILE_VECTORS], float word, const Vec *b, int n_vectors)
{
    UNROLLED
    for (int j = 0; j < n_vectors; j++)
        sums[j] = _mm512_dpbf16_ps(sums[j], (__m512bh)_mm512_set1_ps(word), (__m512bh)b[j]);
}

#define TILE_SUMS_INTEGERS false

INLINE Vec round_pairs(Vec first, Vec second, bool interleaves)
{
    static const uint16_t pairing[] = {0, 16, 1, 17, 2,  18, 3,  19, 4,  20, 5,  21, 6,  22, 7,  23,
                                       8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31};
    __m512i halves = (__m512i)_mm512_cvtne2ps_pbh(second, first);
    return (Vec)(interleaves ? _mm512_permutexvar_epi16(_mm512_loadu_si512(pairing), halves) : halves);
}

#include "backend/cpu/kernels/narrow.h"

void gec_cpu_bf16_matmul(GecDevice *device, const GecMatmul *op)
{
    narrow_matmul(device, op);
}

GecMatrix gec_cpu_round_to_bf16(GecMatrix x, void *memory)
{
    uint16_t *to = memory;
    for (int i = 0; i < x.n_rows; i++, to += x.n_cols)
        for (int j = 0; j < x.n_cols; j += LANES) {
            int count = GEC_MIN(x.n_cols - j, LANES);
            __m512i halves = (__m512i)_mm512_cvtne2ps_pbh((Vec){0}, load(row_of(x, i) + j, count));
            _mm512_mask_storeu_epi16(to + j, (1u << count) - 1, halves);
        }
    return gec_matrix(memory, x.n_rows, x.n_cols, GEC_BF16);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
