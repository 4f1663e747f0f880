// The CPU device's state, and its pool of threads, which share each op's work.
#pragma once

#include "backend/ops.h"
#include "base/threads.h"

enum {
    GEC_CPU_MAX_PARTS = 256,
    GEC_CPU_SCRATCH_FLOATS = 1 << 21, // of each thread; most ops touch little of it
    GEC_CPU_SUMS_FLOATS = 1 << 20,
};

static inline int divide_up(int size, int unit)
{
    return (size + unit - 1) / unit;
}

static inline int round_up(int size, int unit)
{
    return divide_up(size, unit) * unit;
}

static inline float *row_of(GecMatrix matrix, int row)
{
    return (float *)matrix.data + (size_t)row * matrix.row_stride;
}

typedef void GecProduct(GecDevice *, const GecMatmul *);

typedef struct {
    GecDevice device;
    GecProduct *products[GEC_PREPACKED_INT8 + 1];    // by the type of b
    GecProduct *dense_products[GEC_N_PRODUCT_TYPES]; // the choices for products[GEC_F32]
    int f32_panel_rows, int8_panel_rows;             // see packed.h
    uint8_t int8_offset;                             // added to each packed weight
    int n_threads;
    GecThreads *threads;
    int cache_floats;           // how much of a core's L2 cache a product may fill with one operand
    float *scratch;             // [n_threads, GEC_CPU_SCRATCH_FLOATS]
    float *sums;                // [GEC_CPU_SUMS_FLOATS]: each part's column sums, to be added in order
    struct GecLibrary *library; // if one multiplies
    struct GecMeter *meter;
    GecOps unmetered; // while there is a meter
} GecCpu;

typedef struct {
    int index;
    int first, end; // its items
    float *scratch;
    const GecCpu *cpu;
} GecWorkPart;

typedef void GecWorker(const void *job, GecWorkPart part);

// Depends on the work alone, never on the threads, so sums over parts repeat. Small work is one part.
// `item_cost` is in elements of a cheap pass over memory.
int gec_cpu_count_parts(int n_items, size_t item_cost);

// Runs `work` on each part, with denormals flushed to zero. A single part stays on the calling thread.
void gec_cpu_run_parts(GecDevice *device, GecWorker *work, const void *job, int n_items, int n_parts);

static inline void gec_cpu_run(GecDevice *device, GecWorker *work, const void *job, int n_items,
                               size_t item_cost)
{
    gec_cpu_run_parts(device, work, job, n_items, gec_cpu_count_parts(n_items, item_cost));
}

// A thread's rectangle of a product's result.
typedef struct {
    int row, n_rows, col, n_cols;
} GecOutputBlock;

typedef void GecBlockWorker(const GecMatmul *op, GecOutputBlock share, GecWorkPart part);

// Cuts the result into a rectangle for each thread that is worth waking, at multiples of the units.
void gec_cpu_split_product(GecDevice *device, GecBlockWorker *work, const GecMatmul *op, int row_unit,
                           int col_unit);
