#include "backend/cpu/pool.h"

#include <omp.h>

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

static void run_part(const GecCpu *cpu, GecPartWork *work, const void *job, int64_t n_items, int n_parts,
                     int index, int thread)
{
    uint64_t mode = float_mode();
    set_float_mode(mode | FLUSH_DENORMALS);
    work(job, (GecPart){.index = index,
                        .first = n_items * index / n_parts,
                        .end = n_items * (index + 1) / n_parts,
                        .scratch = cpu->scratch + (size_t)thread * GEC_CPU_SCRATCH_FLOATS,
                        .cpu = cpu});
    set_float_mode(mode);
}

void gec_cpu_run_parts(GecDevice *device, GecPartWork *work, const void *job, int n_items, int n_parts)
{
    const GecCpu *cpu = (GecCpu *)device;
    if (n_parts <= 1 || cpu->n_threads == 1) {
        for (int i = 0; i < n_parts; i++)
            run_part(cpu, work, job, n_items, n_parts, i, 0);
        return;
    }
#pragma omp parallel for schedule(dynamic) num_threads(cpu->n_threads)
    for (int i = 0; i < n_parts; i++)
        run_part(cpu, work, job, n_items, n_parts, i, omp_get_thread_num());
}
