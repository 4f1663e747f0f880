#include "backend/cpu/cpu.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/cpu/levels.h"
#include "backend/reference/reference.h"
#include "base/arena.h"

enum { HUGE_PAGE_BYTES = 2 << 20, MAX_THREADS = 1024 };

static const struct {
    const char *name;
    void (*use)(GecOps *ops);
} levels[] = {
    [GEC_CPU_PORTABLE] = {"portable", gec_cpu_use_portable},
#ifdef __x86_64__
    [GEC_CPU_AVX2] = {"AVX2", gec_cpu_use_avx2},
    [GEC_CPU_AVX512] = {"AVX-512", gec_cpu_use_avx512},
#endif
};

GecCpuLevel gec_cpu_best_level(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? GEC_CPU_AVX512
                                                                                       : GEC_CPU_AVX2;
#endif
    return GEC_CPU_PORTABLE;
}

// Huge pages spare the TLB when a product walks down columns, and map evenly onto the caches.
static void *allocate(GecDevice *device, size_t size_bytes)
{
    if (size_bytes < HUGE_PAGE_BYTES)
        return gec_reference_ops.allocate(device, size_bytes);
    void *memory;
    if (posix_memalign(&memory, HUGE_PAGE_BYTES, size_bytes) != 0)
        return NULL;
    madvise(memory, size_bytes, MADV_HUGEPAGE); // only advice
    return memory;
}

static void close_device(GecDevice *device)
{
    GecCpu *cpu = (GecCpu *)device;
    free(cpu->scratch);
    free(cpu->sums);
    free(cpu);
}

static int half_of_l2_floats(void)
{
    long size_bytes = 0;
#ifdef _SC_LEVEL2_CACHE_SIZE
    size_bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
    return GEC_MIN(GEC_MAX(size_bytes, 256 << 10), 1 << 20) / 2 / sizeof(float);
}

GecDevice *gec_cpu_open(GecCpuLevel level, int n_threads, GecError *err)
{
    if (level > gec_cpu_best_level()) {
        gec_error_set(err, "this processor lacks the instructions for those kernels");
        return NULL;
    }
    if (n_threads < 0 || n_threads > MAX_THREADS) {
        gec_error_set(err, "cannot run %d threads; give 1 to %d, or 0 for every core", n_threads,
                      MAX_THREADS);
        return NULL;
    }
    GecCpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    GecDevice *device = &cpu->device;
    cpu->n_threads = n_threads ? n_threads : omp_get_max_threads();
    cpu->cache_floats = half_of_l2_floats();
    cpu->scratch = allocate(device, sizeof(float) * GEC_CPU_SCRATCH_FLOATS * cpu->n_threads);
    cpu->sums = allocate(device, sizeof(float) * GEC_CPU_SUMS_FLOATS);
    if (!cpu->scratch || !cpu->sums) {
        gec_error_set(err, "out of memory for %d threads", cpu->n_threads);
        close_device(device);
        return NULL;
    }
    device->ops = gec_reference_ops;
    device->ops.close = close_device;
    device->ops.allocate = allocate;
    levels[level].use(&device->ops);
    snprintf(device->description, sizeof device->description, "cpu x%d (%s)", cpu->n_threads,
             levels[level].name);
    return device;
}
