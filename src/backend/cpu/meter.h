// Where a CPU device's time goes, for benchmarks. `device` must be the CPU's.
#pragma once

#include "backend/ops.h"

#define GEC_METERED(name, Arguments, n_cases) GEC_METERED_##name,
enum { GEC_OPS(GEC_METERED) GEC_METERED_clear, GEC_METERED_OPS };

typedef struct GecMeter {
    struct {
        const char *name;
        double seconds;
    } ops[GEC_METERED_OPS];
    double product_flops; // of matmul
} GecMeter;

// Zeroes `meter`, and adds each later op's wall time to it. NULL stops that.
void gec_cpu_meter(GecDevice *device, GecMeter *meter);

// FLOP/s of OpenBLAS's sgemm on large matrices, with the device's threads; 0 if it cannot run.
double gec_cpu_sgemm_peak(GecDevice *device);
