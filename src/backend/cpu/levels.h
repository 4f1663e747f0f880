// The kernels in kernels/ are written once, and compiled for each instruction set by the file of that name.
#pragma once

#include "backend/cpu/pool.h"

void gec_cpu_use_portable(GecOps *ops);
void gec_cpu_use_avx2(GecOps *ops);
void gec_cpu_use_avx512(GecOps *ops);

void gec_cpu_blas_matmul(GecDevice *device, const GecMatmul *op);
