// Products by a library. Its own threads would cut a product differently for each thread count, and round
// differently, so ours give it blocks of a fixed size.
#pragma once

#include "backend/cpu/pool.h"

// The library's number of threads is set around our products, and then put back for the host. With OpenMP
// it takes that number from each calling thread, and with its own threads it has one for the process.
typedef struct GecLibrary GecLibrary;
struct GecLibrary {
    // Leaves bias and ReLU to the caller.
    void (*multiply)(const GecLibrary *, const GecMatmul *block);
    GecMatrix (*round_to_bf16)(GecMatrix x, void *memory); // NULL unless `multiply` takes bf16
    void *gemm, *bf16_gemm;                                // the library's own functions
    int (*get_threads)(void);
    void (*set_threads)(int);
    bool is_per_thread;
};

bool gec_openblas_load(GecLibrary *library, int n_threads, GecError *err);
bool gec_onednn_load(GecLibrary *library, GecError *err);

void gec_library_use_openmp(GecLibrary *library, void *handle);

// For products whose b is not packed, in place of a level's own.
bool gec_cpu_use_library(GecCpu *cpu, GecLibrary library, GecError *err);
