// The kernels for AVX-512.
#include "backend/cpu/kernels/prelude.h"

#ifdef __x86_64__
#include <immintrin.h>

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,fma"))), apply_to = function)
#else
#pragma GCC target("avx512f,avx512dq,fma")
#endif

#include "backend/cpu/avx512.h"
#include "backend/cpu/kernels/all.h"

void gec_cpu_use_avx512(GecCpu *cpu)
{
    use_kernels(cpu);
    (gec_cpu_has_vnni() ? gec_cpu_use_vnni_int8 : gec_cpu_use_avx2_int8)(cpu);
    cpu->dense_products[GEC_IN_INT16] = gec_cpu_int16_matmul; // for runs that began on another processor
    if (gec_cpu_has_bf16()) {
        cpu->dense_products[GEC_IN_BF16] = gec_cpu_bf16_matmul;
        cpu->device.fastest_product_type = GEC_IN_BF16;
    }
}

#ifdef __clang__
#pragma clang attribute pop
#endif
#endif
