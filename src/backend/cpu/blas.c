// OpenBLAS, which is loaded when it is needed.
#include <cblas.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/levels.h"
#include "backend/cpu/library.h"
#include "base/arena.h"
#include "base/cores.h"
#include "base/progress.h"

#define LIBRARY "libopenblas.so.0"
#define FIND(library, function) ((__typeof__(function) *)dlsym(library, #function))

// OpenBLAS maps 128 MB for each thread as it loads, and again as they first call it. Where a limit forbids
// that, it tries for ever. So it is loaded only for those who need it, and only if there is room.
static void *load_library(int n_threads, GecError *err)
{
    size_t size_bytes =
        ((size_t)(getenv("OMP_NUM_THREADS") ? gec_default_threads() : gec_count_cores()) + n_threads + 1)
        << 27;
    void *room = mmap(NULL, size_bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED) {
        gec_error_set(err,
                      "OpenBLAS needs %zu MiB of address space; raise ulimit -v or lower OMP_NUM_THREADS",
                      size_bytes >> 20);
        return NULL;
    }
    munmap(room, size_bytes);
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL); // never unloaded, since it may have threads
    if (!library)
        gec_error_set(err, "cannot load OpenBLAS: %s", dlerror());
    return library;
}

static void multiply(const GecLibrary *library, const GecMatmul *op)
{
    ((__typeof__(cblas_sgemm) *)library->gemm)(CblasRowMajor, op->transpose_a ? CblasTrans : CblasNoTrans,
                                               op->transpose_b ? CblasTrans : CblasNoTrans, op->out.n_rows,
                                               op->out.n_cols, op->transpose_a ? op->a.n_rows : op->a.n_cols,
                                               1, op->a.data, op->a.row_stride, op->b.data, op->b.row_stride,
                                               op->accumulate, op->out.data, op->out.row_stride);
}

static GecLibrary find_functions(void *handle)
{
    GecLibrary library = {multiply, .gemm = dlsym(handle, "cblas_sgemm"),
                          .get_threads = FIND(handle, openblas_get_num_threads),
                          .set_threads = FIND(handle, openblas_set_num_threads)};
    if (FIND(handle, openblas_get_parallel)() == OPENBLAS_OPENMP)
        gec_library_use_openmp(&library, handle);
    return library;
}

bool gec_openblas_load(GecLibrary *library, int n_threads, GecError *err)
{
    void *handle = load_library(n_threads, err);
    if (handle)
        *library = find_functions(handle);
    return handle;
}

double gec_cpu_sgemm_peak(GecDevice *device)
{
    enum { SIZE = 2048, AREA = SIZE * SIZE, N_TRIES = 8 };
    GecError unused;
    int n_threads = ((GecCpu *)device)->n_threads;
    void *library = load_library(n_threads, &unused);
    float *a = library ? device->ops.allocate(device, sizeof(float) * 3 * AREA) : NULL;
    if (!a)
        return 0;
    for (int i = 0; i < 3 * AREA; i++)
        a[i] = gec_random_uniform(1, i) - 0.5f;
    GecLibrary blas = find_functions(library);
    int callers_threads = blas.get_threads();
    FIND(library, openblas_set_num_threads)(n_threads);
    double least_seconds = INFINITY;
    for (int i = 0; i < N_TRIES; i++) {
        double start = gec_clock_seconds();
        FIND(library, cblas_sgemm)
        (CblasRowMajor, CblasNoTrans, CblasTrans, SIZE, SIZE, SIZE, 1, a, SIZE, a + AREA, SIZE, 0,
         a + 2 * AREA, SIZE);
        least_seconds = fmin(least_seconds, gec_clock_seconds() - start);
    }
    blas.set_threads(callers_threads);
    device->ops.release(device, a);
    return 2.0 * SIZE * AREA / least_seconds;
}

// An OpenBLAS older than the processor falls back on slower kernels. Returns those it should run, if so.
static const char *better_blas_kernels(GecCpuLevel level, const char *chosen)
{
    static const char avx512[] = "SkylakeX Cooperlake SapphireRapids", avx2[] = "Haswell Zen";
    if (level == GEC_CPU_PORTABLE || strcasestr(level == GEC_CPU_AVX512 ? avx512 : avx2, chosen))
        return NULL;
    return level == GEC_CPU_AVX512 ? "SkylakeX" : "Haswell";
}

GecCpuDescription gec_cpu_describe(void)
{
    static const char *const levels[] = {"portable kernels", "AVX2, FMA", "AVX2, FMA, AVX-512"};
    static const char *const threading[] = {"no threads", "its own threads", "OpenMP threads"};
    GecCpuLevel level = gec_cpu_best_level();
    GecCpuDescription description = {0};
    snprintf(description.processor, sizeof description.processor, "%d cores; %s%s%s", gec_count_cores(),
             levels[level], gec_cpu_has_vnni() ? ", VNNI" : "", gec_cpu_has_bf16() ? ", BF16" : "");
    GecError err = {0};
    void *library = load_library(0, &err);
    if (!library) {
        snprintf(description.blas, sizeof description.blas, "none: %.240s", err.message);
        return description;
    }
    int version_length = 0;
    const char *config = FIND(library, openblas_get_config)(),
               *kernels = FIND(library, openblas_get_corename)();
    description.better_blas_kernels = better_blas_kernels(level, kernels);
    sscanf(config, "%*s %*s%n", &version_length);
    snprintf(description.blas, sizeof description.blas, "%.*s, %s kernels, %s%s", version_length, config,
             kernels, threading[FIND(library, openblas_get_parallel)()],
             level == GEC_CPU_PORTABLE ? "" : " (used only by --device cpu:openblas)");
    return description;
}
