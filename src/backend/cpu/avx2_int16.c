// Products in int16 with exact sums, for AVX2.
#include "backend/cpu/kernels/prelude.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#include "backend/cpu/avx2.h"

// With intrinsics, GCC 12 multiplies ahead and spills the sums. This order is also the fastest on a Zen 3.
INLINE void step_row(Vec sums[TILE_VECTORS], float word, const Vec *b, int n_vectors)
{
    Vec a = _mm256_set1_ps(word), products;
    if (n_vectors == 1)
        __asm__("vpmaddwd %2, %1, %1; vpaddd %1, %0, %0" : "+x"(sums[0]), "+x"(a) : "x"(b[0]));
    else
        __asm__("vpmaddwd %4, %2, %3; vpmaddwd %5, %2, %2; vpaddd %3, %0, %0; vpaddd %2, %1, %1"
                : "+x"(sums[0]), "+x"(sums[1]), "+x"(a), "=&x"(products)
                : "x"(b[0]), "x"(b[1]));
}

#define TILE_SUMS_INTEGERS true

INLINE Vec round_pairs(Vec first, Vec second, bool interleaves)
{
    __m256i low = _mm256_cvtps_epi32(first), high = _mm256_cvtps_epi32(second);
    return (Vec)(interleaves ? _mm256_blend_epi16(low, _mm256_slli_epi32(high, 16), 0xAA)
                             : _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0xD8));
}

#include "backend/cpu/kernels/narrow.h"

void gec_cpu_int16_matmul(GecDevice *device, const GecMatmul *op)
{
    narrow_matmul(device, op);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
