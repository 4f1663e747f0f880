// Column sums, in two steps. Blocks sum slabs of the rows, as they pass them anyway; one launch then adds up
// the slabs. Atomics would add them in any order, so each sum has one owner.
#pragma once

#include "backend/cuda/kernel.cuh"

constexpr int MAX_KINDS = 4; // of sums that one kernel makes

// Slab s is rows s, s + n_slabs, s + 2 n_slabs and so on.
struct Slabs {
    GecMatrix totals[MAX_KINDS]; // f32 [1, n_cols], added to; any may be absent
    GecMatrix sums;              // f32 [kinds * n_slabs, n_cols]
    int n_slabs;

    INLINE void put(int kind, int slab, int col, const Chunk &sum) const
    {
        if (totals[kind].data)
            store_chunk(sums, kind * n_slabs + slab, col, sum);
    }
};

Slabs start_slabs(Gpu &gpu, const GecMatrix &x, std::initializer_list<GecMatrix> totals);
void finish_slabs(Gpu &gpu, const Slabs &slabs);

constexpr int STRIPE = WARP * CHUNK; // the columns that a warp covers

// A warp per stripe (x) and slab (y). `Rows` can fetch a chunk, and make from that the chunk to be summed.
template <typename Rows> static __global__ void sum_slabs_kernel(Rows rows, int n_rows, Slabs slabs)
{
    constexpr int N_AT_ONCE = Rows::N_AT_ONCE;
    int col = thread_in_grid() * CHUNK, step = gridDim.y;
    if (col >= slabs.sums.n_cols)
        return;
    Chunk sum = {};
    for (int first = blockIdx.y; first < n_rows; first += N_AT_ONCE * step) {
        typename Rows::Fetched fetched[N_AT_ONCE];
#pragma unroll
        for (int n = 0; n < N_AT_ONCE; n++)
            fetched[n] = rows.fetch(first + n * step, col, first + n * step < n_rows);
#pragma unroll
        for (int n = 0; n < N_AT_ONCE; n++)
            if (first + n * step < n_rows)
                add_scaled(sum, 1, rows.make(fetched[n], first + n * step, col));
    }
    slabs.put(0, blockIdx.y, col, sum);
}

// `x` has the shape of the rows. Without `total`, they are only made.
template <typename Rows>
void sum_rows(Gpu &gpu, const char *name, const Rows &rows, const GecMatrix &x, const GecMatrix &total)
{
    Slabs slabs = start_slabs(gpu, x, {total});
    launch(gpu, {name, Grid(count_parts(x.n_cols, STRIPE), slabs.n_slabs), WARP}, sum_slabs_kernel<Rows>,
           rows, x.n_rows, slabs);
    finish_slabs(gpu, slabs);
}
