#include "backend/cpu/cpu.h"

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backend/cpu/levels.h"
#include "backend/cpu/library.h"
#include "backend/cpu/packed.h"
#include "backend/reference/reference.h"
#include "base/arena.h"
#include "base/cores.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

static const char *const LIBRARY_NAMES[] = {"", ", OpenBLAS", ", oneDNN"};

static const struct {
    const char *name;
    void (*use)(GecCpu *cpu);
} levels[] = {
    [GEC_CPU_PORTABLE] = {"portable", gec_cpu_use_portable},
#ifdef __x86_64__
    [GEC_CPU_AVX2] = {"AVX2", gec_cpu_use_avx2},
    [GEC_CPU_AVX512] = {"AVX-512", gec_cpu_use_avx512},
#endif
};

#ifdef __x86_64__
#define HAS(feature) __builtin_cpu_supports(feature)
#else
#define HAS(feature) false
#endif

GecCpuLevel gec_cpu_best_level(void)
{
    if (!HAS("avx2") || !HAS("fma"))
        return GEC_CPU_PORTABLE;
    return HAS("avx512f") && HAS("avx512dq") ? GEC_CPU_AVX512 : GEC_CPU_AVX2;
}

bool gec_cpu_has_vnni(void)
{
    return HAS("avx512bw") && HAS("avx512vnni");
}

bool gec_cpu_has_bf16(void)
{
    return HAS("avx512bw") && HAS("avx512bf16");
}

static void matmul(GecDevice *device, const GecMatmul *op)
{
    ((GecCpu *)device)->products[op->b.dtype](device, op);
}

static bool use_product_type(GecDevice *device, GecProductType type)
{
    GecCpu *cpu = (GecCpu *)device;
    if (!cpu->dense_products[type])
        return false;
    cpu->products[GEC_F32] = cpu->dense_products[type];
    device->product_type = type;
    return true;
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

// malloc keeps some large blocks in its heap, where they would stay resident, by the chance of their
// addresses.
static void release(GecDevice *device, void *memory)
{
    size_t whole_pages = malloc_usable_size(memory) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if (whole_pages)
        madvise(memory, whole_pages, MADV_DONTNEED);
    gec_reference_ops.release(device, memory);
}

// Linux gives pages back as zeros when they are next touched.
static void discard(GecDevice *device, void *memory, size_t size_bytes)
{
    (void)device;
    size_t whole_pages =
        (uintptr_t)memory % HUGE_PAGE_BYTES ? 0 : size_bytes / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
    if (whole_pages && madvise(memory, whole_pages, MADV_DONTNEED) != 0)
        whole_pages = 0;
    memset((char *)memory + whole_pages, 0, size_bytes - whole_pages);
}

static void close_device(GecDevice *device)
{
    GecCpu *cpu = (GecCpu *)device;
    gec_threads_free(cpu->threads);
    free(cpu->library);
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

static bool use_products(GecCpu *cpu, GecCpuProducts products, GecError *err)
{
    GecLibrary library;
    return products == GEC_OWN_PRODUCTS ||
           ((products == GEC_ONEDNN_PRODUCTS ? gec_onednn_load(&library, err)
                                             : gec_openblas_load(&library, cpu->n_threads, err)) &&
            gec_cpu_use_library(cpu, library, err));
}

GecDevice *gec_cpu_open(GecCpuLevel level, GecCpuProducts products, int n_threads, GecError *err)
{
    if (level > gec_cpu_best_level()) {
        gec_error_set(err, "this processor lacks the instructions for those kernels");
        return NULL;
    }
    if (n_threads < 0 || n_threads > GEC_MAX_THREADS) {
        gec_error_set(err, "cannot run %d threads; give 1 to %d, or 0 for every core", n_threads,
                      GEC_MAX_THREADS);
        return NULL;
    }
    GecCpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    GecDevice *device = &cpu->device;
    cpu->n_threads = n_threads ? n_threads : gec_default_threads();
    cpu->threads = gec_threads_new(cpu->n_threads, err);
    cpu->cache_floats = half_of_l2_floats();
    cpu->scratch = allocate(device, sizeof(float) * GEC_CPU_SCRATCH_FLOATS * cpu->n_threads);
    cpu->sums = allocate(device, sizeof(float) * GEC_CPU_SUMS_FLOATS);
    if (!cpu->threads || !cpu->scratch || !cpu->sums) {
        gec_error_set(err, "out of memory for %d threads", cpu->n_threads);
        close_device(device);
        return NULL;
    }
    device->ops = gec_reference_ops;
    device->ops.close = close_device;
    device->ops.allocate = allocate;
    device->ops.release = release;
    device->ops.matmul = matmul;
    device->optional = (GecOptionalOps){.use_product_type = use_product_type,
                                        .discard = discard,
                                        .unpack_int8 = gec_cpu_unpack_int8,
                                        .read_packed_row = gec_cpu_read_packed_row,
                                        .write_packed_row = gec_cpu_write_packed_row};
    levels[level].use(cpu);
    device->gains_by_int8 = level != GEC_CPU_PORTABLE;
    if (level == GEC_CPU_PORTABLE && products == GEC_OWN_PRODUCTS)
        products = GEC_OPENBLAS_PRODUCTS;
    if (!use_products(cpu, products, err)) {
        close_device(device);
        return NULL;
    }
    use_product_type(device, GEC_IN_FP32);
    snprintf(device->description, sizeof device->description, "cpu x%d (%s%s)", cpu->n_threads,
             levels[level].name, LIBRARY_NAMES[products]);
    return device;
}
