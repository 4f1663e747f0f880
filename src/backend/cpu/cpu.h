// The CPU back end: kernels chosen for the processor at run time, and libraries for products.
#pragma once

#include "backend/ops.h"

typedef enum { GEC_CPU_PORTABLE, GEC_CPU_AVX2, GEC_CPU_AVX512 } GecCpuLevel;

// The highest level that this processor runs; it runs the lower ones too.
GecCpuLevel gec_cpu_best_level(void);

// Who multiplies in floating point. The portable level has no products of its own, and takes OpenBLAS.
typedef enum { GEC_OWN_PRODUCTS, GEC_OPENBLAS_PRODUCTS, GEC_ONEDNN_PRODUCTS } GecCpuProducts;

// `n_threads` 0 takes every core.
GecDevice *gec_cpu_open(GecCpuLevel level, GecCpuProducts products, int n_threads, GecError *err);

typedef struct {
    char processor[160];             // "2 cores; AVX2 FMA AVX-512"
    char blas[256];                  // "OpenBLAS 0.3.21, Haswell kernels, OpenMP threads"
    const char *better_blas_kernels; // for OPENBLAS_CORETYPE; NULL if OpenBLAS runs its best
} GecCpuDescription;

GecCpuDescription gec_cpu_describe(void);
