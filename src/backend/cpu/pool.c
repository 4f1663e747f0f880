#include "backend/cpu/pool.h"

#include <stdatomic.h>

#include "base/arena.h"

// A denormal can cost a hundred cycles, and Adam's moments decay into them. The caller's mode is put back,
// since the rest of the program must round as usual.
#if defined(__x86_64__)
#include <xmmintrin.h>

enum { FLUSH_DENORMALS = 0x8040 };

static uint64_t float_mode(void)
{
    return _mm_getcsr();
}

static void set_float_mode(uint64_t mode)
{
    _mm_setcsr(mode);
}
#elif defined(__aarch64__)
enum { FLUSH_DENORMALS = 1 << 24 };

static uint64_t float_mode(void)
{
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void set_float_mode(uint64_t mode)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(mode));
}
#else
enum { FLUSH_DENORMALS = 0 };

static uint64_t float_mode(void)
{
    return 0;
}

static void set_float_mode(uint64_t mode)
{
    (void)mode;
}
#endif

enum { PART_COST = 1 << 15 }; // enough to repay waking a thread

int gec_cpu_count_parts(int n_items, size_t item_cost)
{
    size_t worthwhile = n_items * item_cost / PART_COST + 1;
    return GEC_MIN(worthwhile, (size_t)GEC_MIN(n_items, GEC_CPU_MAX_PARTS));
}

static void run_part(const GecCpu *cpu, GecWorker *work, const void *job, int64_t n_items, int n_parts,
                     int index, int thread)
{
    uint64_t mode = float_mode();
    set_float_mode(mode | FLUSH_DENORMALS);
    work(job, (GecWorkPart){.index = index,
                            .first = n_items * index / n_parts,
                            .end = n_items * (index + 1) / n_parts,
                            .scratch = cpu->scratch + (size_t)thread * GEC_CPU_SCRATCH_FLOATS,
                            .cpu = cpu});
    set_float_mode(mode);
}

typedef struct {
    const GecCpu *cpu;
    GecWorker *work;
    const void *job;
    int n_items, n_parts, n_threads;
    atomic_int n_taken; // after each thread's first
} Parts;

// A thread's first part is always the same, so it finds in its cache what it left there.
static void run_parts_of_thread(void *context, int thread)
{
    Parts *parts = context;
    int n_parts = parts->n_parts, n_threads = parts->n_threads;
    for (int i = thread; i < n_parts; i = n_parts == n_threads ? n_parts : n_threads + parts->n_taken++)
        run_part(parts->cpu, parts->work, parts->job, parts->n_items, n_parts, i, thread);
}

void gec_cpu_run_parts(GecDevice *device, GecWorker *work, const void *job, int n_items, int n_parts)
{
    const GecCpu *cpu = (GecCpu *)device;
    Parts parts = {cpu, work, job, n_items, n_parts, GEC_MIN(n_parts, cpu->n_threads), 0};
    if (n_parts > 0)
        gec_threads_run(cpu->threads, parts.n_threads, run_parts_of_thread, &parts);
}

typedef struct {
    GecBlockWorker *work;
    const GecMatmul *op;
    int n_rows, n_cols; // of a share
} Shares;

static void run_share(const void *job, GecWorkPart part)
{
    const Shares *shares = job;
    GecMatrix out = shares->op->out;
    int n_across = divide_up(out.n_cols, shares->n_cols);
    int row = part.index / n_across * shares->n_rows, col = part.index % n_across * shares->n_cols;
    shares->work(shares->op,
                 (GecOutputBlock){row, GEC_MIN(shares->n_rows, out.n_rows - row), col,
                                  GEC_MIN(shares->n_cols, out.n_cols - col)},
                 part);
}

void gec_cpu_split_product(GecDevice *device, GecBlockWorker *work, const GecMatmul *op, int row_unit,
                           int col_unit)
{
    // In multiply-adds: of an operand's element, and of a thread.
    enum { FETCH_COST = 16, THREAD_COST = 1 << 20 };
    int n_rows = op->out.n_rows, n_cols = op->out.n_cols,
        depth = op->transpose_a ? op->a.n_rows : op->a.n_cols;
    if (!n_rows || !n_cols)
        return;
    int n_steps = op->b.dtype == GEC_PREPACKED_INT8 ? depth / 4 : depth;
    size_t worthwhile = (size_t)(n_rows + FETCH_COST) * n_cols * n_steps / THREAD_COST + 1;
    int n_threads = GEC_MIN(worthwhile, (size_t)((GecCpu *)device)->n_threads);
    Shares best = {work, op, n_rows, n_cols};
    size_t least_cost = SIZE_MAX;
    for (int n_down = 1; n_down <= n_threads; n_down++) {
        Shares shares = {work, op, round_up(divide_up(n_rows, n_down), row_unit),
                         round_up(divide_up(n_cols, n_threads / n_down), col_unit)};
        size_t cost = (size_t)(shares.n_rows + FETCH_COST) * (GEC_MIN(shares.n_cols, n_cols) + FETCH_COST);
        if (cost < least_cost) {
            least_cost = cost;
            best = shares;
        }
    }
    int n_shares = divide_up(n_rows, best.n_rows) * divide_up(n_cols, best.n_cols);
    gec_cpu_run_parts(device, run_share, &best, n_shares, n_shares);
}
