// Products by OpenBLAS. Its own threads would cut a product differently for each thread count, and round
// differently, so ours give it blocks of a fixed size.
#include <cblas.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "backend/cpu/cpu.h"
#include "backend/cpu/levels.h"
#include "backend/reference/reference.h"
#include "base/arena.h"
#include "base/cores.h"
#include "base/progress.h"

enum { BLOCK_ROWS = 512, BLOCK_COLS = 256 };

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

// Its number of threads is set around our products, and then put back for the host. A build with OpenMP
// takes that number from each calling thread, and one with its own threads has one for the process.
typedef struct GecBlas {
    __typeof__(cblas_sgemm) *sgemm;
    int (*get_threads)(void);
    void (*set_threads)(int);
    bool is_per_thread;
} GecBlas;

static GecBlas find_functions(void *library)
{
    GecBlas blas = {FIND(library, cblas_sgemm), FIND(library, openblas_get_num_threads),
                    FIND(library, openblas_set_num_threads),
                    FIND(library, openblas_get_parallel)() == OPENBLAS_OPENMP};
    if (blas.is_per_thread) {
        blas.get_threads = (int (*)(void))dlsym(library, "omp_get_max_threads");
        blas.set_threads = (void (*)(int))dlsym(library, "omp_set_num_threads");
    }
    return blas;
}

// Returns the number that it had.
static int use_threads(const GecBlas *blas, int n_threads)
{
    int before = blas->get_threads();
    blas->set_threads(n_threads);
    return before;
}

static void finish_block(GecMatrix out, const float *bias, bool relu)
{
    for (int i = 0; i < out.n_rows; i++) {
        float *row = (float *)out.data + (size_t)i * out.row_stride;
#pragma omp simd
        for (int j = 0; j < out.n_cols; j++) {
            float sum = row[j] + (bias ? bias[j] : 0);
            row[j] = relu && sum < 0 ? 0 : sum;
        }
    }
}

static void multiply_blocks(const void *job, GecWorkPart part)
{
    const GecMatmul *op = job;
    int depth = op->transpose_a ? op->a.n_rows : op->a.n_cols;
    int n_across = divide_up(op->out.n_cols, BLOCK_COLS);
    const GecBlas *blas = part.cpu->blas;
    int callers_threads = blas->is_per_thread ? use_threads(blas, 1) : 0;
    for (int block = part.first; block < part.end; block++) {
        int row = block / n_across * BLOCK_ROWS, n_rows = GEC_MIN(BLOCK_ROWS, op->out.n_rows - row);
        int col = block % n_across * BLOCK_COLS, n_cols = GEC_MIN(BLOCK_COLS, op->out.n_cols - col);
        GecMatrix a = (op->transpose_a ? gec_matrix_cols : gec_matrix_rows)(op->a, row, n_rows);
        GecMatrix b = (op->transpose_b ? gec_matrix_rows : gec_matrix_cols)(op->b, col, n_cols);
        GecMatrix out = gec_matrix_cols(gec_matrix_rows(op->out, row, n_rows), col, n_cols);
        blas->sgemm(CblasRowMajor, op->transpose_a ? CblasTrans : CblasNoTrans,
                    op->transpose_b ? CblasTrans : CblasNoTrans, n_rows, n_cols, depth, 1, a.data,
                    a.row_stride, b.data, b.row_stride, op->accumulate, out.data, out.row_stride);
        if (op->bias.data || op->relu)
            finish_block(out, gec_matrix_cols(op->bias, col, n_cols).data, op->relu);
    }
    if (callers_threads)
        use_threads(blas, callers_threads);
}

static void matmul(GecDevice *device, const GecMatmul *op)
{
    if (!op->a.n_rows || !op->a.n_cols) { // BLAS refuses a stride of 0
        gec_reference_ops.matmul(device, op);
        return;
    }
    int n_blocks = divide_up(op->out.n_rows, BLOCK_ROWS) * divide_up(op->out.n_cols, BLOCK_COLS);
    const GecBlas *blas = ((GecCpu *)device)->blas;
    int hosts_threads = blas->is_per_thread ? 0 : use_threads(blas, 1);
    gec_cpu_run_parts(device, multiply_blocks, op, n_blocks, n_blocks);
    if (hosts_threads)
        use_threads(blas, hosts_threads);
}

bool gec_cpu_use_blas(GecCpu *cpu, GecError *err)
{
    void *library = load_library(cpu->n_threads, err);
    if (!library)
        return false;
    if (!(cpu->blas = malloc(sizeof *cpu->blas)))
        return gec_fail(err, "out of memory");
    *cpu->blas = find_functions(library);
    cpu->products[GEC_F32] = matmul;
    cpu->device.optional.pack_f32 = NULL;
    return true;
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
    GecBlas blas = find_functions(library);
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
             level == GEC_CPU_PORTABLE ? "" : " (not needed: gectrain's own kernels multiply here)");
    return description;
}
