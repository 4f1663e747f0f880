// The kernels for AVX2 with FMA.
#include "backend/cpu/kernels/prelude.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,fma"))), apply_to = function)
#else
#pragma GCC target("avx2,fma")
#endif

#include "backend/cpu/avx2.h"
#include "backend/cpu/kernels/all.h"

enum { INT8_TILE_ROWS = 4, INT8_OFFSET = 0 };

// One operand must be unsigned, so a's signs move to b. Within ±127 a pair of products cannot saturate.
INLINE Ints add_dot_products(Ints sums, int32_t word, Ints b)
{
    __m256i a = _mm256_set1_epi32(word);
    __m256i pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(a), _mm256_sign_epi8((__m256i)b, a));
    return sums + (Ints)_mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

INLINE void store_low_bytes(int8_t *to, Ints x)
{
    __m256i quads = _mm256_shuffle_epi8((__m256i)x, _mm256_set1_epi32(0x0C080400));
    _mm_storeu_si64(to,
                    _mm_unpacklo_epi32(_mm256_castsi256_si128(quads), _mm256_extracti128_si256(quads, 1)));
}

#include "backend/cpu/kernels/int8.h"

void gec_cpu_use_avx2(GecCpu *cpu)
{
    use_kernels(cpu);
    use_int8_kernels(cpu);
    cpu->dense_products[GEC_IN_INT16] = gec_cpu_int16_matmul;
    // Zen 2 to 4. On other processors the gain has not been measured.
    if (__builtin_cpu_is("znver2") || __builtin_cpu_is("amdfam19h"))
        cpu->device.fastest_product_type = GEC_IN_INT16;
}

void gec_cpu_use_avx2_int8(GecCpu *cpu)
{
    use_int8_kernels(cpu);
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
