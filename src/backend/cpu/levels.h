// The kernels in kernels/ are written once, and compiled for each instruction set by the file of that name.
#pragma once

#include "backend/cpu/pool.h"

void gec_cpu_use_portable(GecCpu *cpu);
void gec_cpu_use_avx2(GecCpu *cpu);
void gec_cpu_use_avx512(GecCpu *cpu);
GecProduct gec_cpu_int16_matmul; // needs AVX2

// Processors with AVX-512 may or may not have these.
bool gec_cpu_has_vnni(void);
bool gec_cpu_has_bf16(void);
void gec_cpu_use_avx2_int8(GecCpu *cpu);
void gec_cpu_use_vnni_int8(GecCpu *cpu);
GecProduct gec_cpu_bf16_matmul;
GecMatrix gec_cpu_round_to_bf16(GecMatrix x, void *memory); // the copy has no gaps
