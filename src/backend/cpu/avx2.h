// The vector operations of AVX2 with FMA. Include it after switching instruction sets.
#pragma once

enum { LANES = 8, TILE_VECTORS = 2 };
typedef float Vec __attribute__((vector_size(32)));

INLINE Vec multiply_add(Vec a, Vec b, Vec c)
{
    return _mm256_fmadd_ps(a, b, c);
}

INLINE Vec larger(Vec a, Vec b)
{
    return _mm256_max_ps(a, b);
}

INLINE Vec square_root(Vec x)
{
    return _mm256_sqrt_ps(x);
}

INLINE float sum_lanes(Vec x)
{
    __m128 sums = _mm256_castps256_ps128(x) + _mm256_extractf128_ps(x, 1);
    sums += _mm_movehl_ps(sums, sums);
    return sums[0] + sums[1];
}

INLINE float largest_lane(Vec x)
{
    __m128 best = _mm_max_ps(_mm256_castps256_ps128(x), _mm256_extractf128_ps(x, 1));
    best = _mm_max_ps(best, _mm_movehl_ps(best, best));
    return GEC_MAX(best[0], best[1]);
}

INLINE bool any_above(Vec a, Vec b)
{
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_GT_OQ));
}

INLINE __m256i first_lanes(int count)
{
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

INLINE Vec load_few(const float *from, int count)
{
    return _mm256_maskload_ps(from, first_lanes(count));
}

INLINE void store_few(float *to, Vec x, int count)
{
    _mm256_maskstore_ps(to, first_lanes(count), x);
}

INLINE void transpose(Vec rows[LANES])
{
    Vec pairs[LANES], quads[LANES];
    UNROLLED
    for (int i = 0; i < LANES; i += 2) {
        pairs[i] = _mm256_unpacklo_ps(rows[i], rows[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_ps(rows[i], rows[i + 1]);
    }
    UNROLLED
    for (int i = 0; i < LANES; i += 2) {
        int from = (i & ~3) + i / 2 % 2;
        quads[i] = _mm256_shuffle_ps(pairs[from], pairs[from + 2], 0x44);
        quads[i + 1] = _mm256_shuffle_ps(pairs[from], pairs[from + 2], 0xEE);
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20);
        rows[i + 4] = _mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31);
    }
}
