// Gradients that add many rows into one, each in a fixed order.
#include <algorithm>

#include "backend/cuda/slabs.cuh"

Slabs start_slabs(Gpu &gpu, const GecMatrix &x, std::initializer_list<GecMatrix> totals)
{
    constexpr int MIN_SLAB_ROWS = 8, MAX_SLABS = 512;
    Slabs slabs = {};
    std::copy(totals.begin(), totals.end(), slabs.totals);
    slabs.n_slabs = std::min<int>(count_parts(x.n_rows, MIN_SLAB_ROWS), MAX_SLABS);
    int n_rows = (int)totals.size() * slabs.n_slabs;
    slabs.sums = gec_matrix(scratch(gpu, sizeof(float) * n_rows * x.n_cols), n_rows, x.n_cols, GEC_F32);
    return slabs;
}

// A block per WARP columns (x) and kind of sum (y); its warps share out the slabs.
static __global__ void add_slabs_kernel(const __grid_constant__ Slabs slabs)
{
    GecMatrix total = slabs.totals[blockIdx.y];
    if (!total.data)
        return;
    float *parts = shared<float>(), sum = 0;
    int col = blockIdx.x * WARP + threadIdx.x % WARP, n_slabs = col < total.n_cols ? slabs.n_slabs : 0;
    const float *sums = (const float *)slabs.sums.data;
#pragma unroll 8
    for (int slab = threadIdx.x / WARP; slab < n_slabs; slab += MAX_REDUCED_THREADS / WARP)
        sum += sums[element_index(slabs.sums, blockIdx.y * slabs.n_slabs + slab, col)];
    parts[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x >= WARP || col >= total.n_cols)
        return;
    for (int other = threadIdx.x + WARP; other < MAX_REDUCED_THREADS; other += WARP)
        sum += parts[other];
    store(total, 0, col, load(total, 0, col) + sum);
}

void finish_slabs(Gpu &gpu, const Slabs &slabs)
{
    int n_kinds = slabs.n_slabs ? MAX_KINDS : 0;
    while (n_kinds && !slabs.totals[n_kinds - 1].data)
        n_kinds--;
    launch(gpu,
           {"add_slabs", Grid(count_parts(slabs.sums.n_cols, WARP), n_kinds), MAX_REDUCED_THREADS,
            MAX_REDUCED_THREADS * sizeof(float)},
           add_slabs_kernel, slabs);
}

template <typename Access> struct DroppedRows {
    static constexpr int N_AT_ONCE = sizeof(typename Access::Fetched) == sizeof(uint4) ? 8 : 1;
    using Fetched = typename Access::Fetched;

    GecMatrix x;
    GecDropout dropout;

    INLINE Fetched fetch(int row, int col, bool is_wanted) const
    {
        return Access::fetch(x, row, col, is_wanted);
    }

    INLINE Chunk make(const Fetched &fetched, int row, int col) const
    {
        return Dropout(dropout).apply(widen(fetched), row, col, x.n_cols);
    }
};

static void sum_columns(Gpu &gpu, const GecMatrix &x, const GecDropout &dropout, const GecMatrix &total)
{
    if (has_whole_chunks({x}))
        sum_rows(gpu, "add_column_sums", DroppedRows<WholeAccess>{x, dropout}, x, total);
    else
        sum_rows(gpu, "add_column_sums", DroppedRows<AnyAccess>{x, dropout}, x, total);
}

void add_column_sums(GecDevice *device, const GecColumnSums *op)
{
    GecMatrix x = op->x, sums = op->sums;
    sum_columns(enter(device), x, {}, sums);
}

// table[targets[i]] += scale * Drop(x[i]), with a warp per row (x) and stripe (y). The first row that names
// a target adds up all that do; the warps of the others leave when they see it.
static __global__ void scatter_rows_kernel(GecMatrix x, GecDropout drop, float scale, const int32_t *targets,
                                           GecMatrix table)
{
    int own_row = blockIdx.x, target = targets[own_row], col = blockIdx.y * STRIPE + threadIdx.x * CHUNK;
    Dropout dropout(drop);
    Chunk sum = {};
    for (int first = 0; first < x.n_rows; first += WARP) {
        int candidate = first + threadIdx.x;
        unsigned matches = __ballot_sync(ALL_LANES, candidate < x.n_rows && targets[candidate] == target);
        for (; matches; matches &= matches - 1) {
            int row = first + __ffs(matches) - 1;
            if (row < own_row)
                return;
            add_scaled(sum, 1, dropout.apply(load_chunk(x, row, col), row, col, x.n_cols));
        }
    }
    Chunk total = load_chunk(table, target, col);
    add_scaled(total, scale, sum);
    store_chunk(table, target, col, total);
}

void embed_backward(GecDevice *device, const GecEmbed *op)
{
    Gpu &gpu = enter(device);
    Launch shape = {"embed_backward", Grid(op->out.n_rows, count_parts(op->out.n_cols, STRIPE)), WARP};
    if (op->pieces.data)
        launch(gpu, shape, scatter_rows_kernel, op->out, op->dropout, op->scale, op->ids, op->pieces);
    if (op->position_table.data)
        launch(gpu, shape, scatter_rows_kernel, op->out, op->dropout, 1.0f, op->positions,
               op->position_table);
    if (op->shift.data)
        sum_columns(gpu, op->out, op->dropout, op->shift);
}
