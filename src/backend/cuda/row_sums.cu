// Gradients that add many rows into one. Atomics would add them in any order, so each sum has one owner.
#include <algorithm>

#include "backend/cuda/kernel.cuh"

constexpr int STRIPE = WARP * CHUNK; // the columns that a warp covers
constexpr int MIN_SLAB_ROWS = 16, MAX_SLABS = 256;

// Row s of each is the sum over slab s of the rows.
struct SlabSums {
    GecMatrix plain, weighted;
};

// A warp per stripe (x) and slab (y).
static __global__ void sum_slabs_kernel(ColumnSums op, SlabSums slabs)
{
    int col = thread_in_grid() * CHUNK;
    if (col >= op.x.n_cols)
        return;
    Dropout dropout(op.dropout);
    Chunk plain = {}, weighted = {};
    for (int row = blockIdx.y; row < op.x.n_rows; row += gridDim.y) {
        Chunk x = dropout.apply(load_chunk(op.x, row, col), row, col, op.x.n_cols);
        add_scaled(plain, 1, x);
        if (op.weighted_sums.data) {
            Chunk weights = load_chunk(op.weights, row, col);
            FOR_CHUNK (i)
                weighted.at[i] += weights.at[i] * x.at[i];
        }
    }
    store_chunk(slabs.plain, blockIdx.y, col, plain);
    if (op.weighted_sums.data)
        store_chunk(slabs.weighted, blockIdx.y, col, weighted);
}

// A block per WARP columns (x) and kind of sum (y); its warps share out the slabs.
static __global__ void add_slabs_kernel(ColumnSums op, SlabSums slabs)
{
    GecMatrix from = blockIdx.y ? slabs.weighted : slabs.plain, to = blockIdx.y ? op.weighted_sums : op.sums;
    if (!to.data)
        return;
    float *parts = shared<float>(), sum = 0;
    int col = blockIdx.x * WARP + threadIdx.x % WARP;
    for (int slab = threadIdx.x / WARP; slab < from.n_rows && col < from.n_cols; slab += BLOCK / WARP)
        sum += load(from, slab, col);
    parts[threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.x >= WARP || col >= from.n_cols)
        return;
    for (int other = threadIdx.x + WARP; other < BLOCK; other += WARP)
        sum += parts[other];
    store(to, 0, col, load(to, 0, col) + sum);
}

void sum_columns(Gpu &gpu, const ColumnSums &op)
{
    if (op.x.n_rows == 0 || (!op.sums.data && !op.weighted_sums.data))
        return;
    int n_cols = op.x.n_cols, n_slabs = std::min<int>(count_parts(op.x.n_rows, MIN_SLAB_ROWS), MAX_SLABS);
    int n_kinds = op.weighted_sums.data ? 2 : 1;
    GecMatrix all = gec_matrix(scratch(gpu, sizeof(float) * n_kinds * n_slabs * n_cols), n_kinds * n_slabs,
                               n_cols, GEC_F32);
    SlabSums slabs = {gec_matrix_rows(all, 0, n_slabs), gec_matrix_rows(all, n_slabs, all.n_rows - n_slabs)};
    launch(gpu, {"sum_slabs", Grid(count_parts(n_cols, STRIPE), n_slabs), WARP}, sum_slabs_kernel, op, slabs);
    launch(gpu, {"add_slabs", Grid(count_parts(n_cols, WARP), n_kinds), BLOCK, BLOCK * sizeof(float)},
           add_slabs_kernel, op, slabs);
}

void add_column_sums(GecDevice *device, const GecColumnSums *op)
{
    GecMatrix x = op->x, sums = op->sums;
    sum_columns(enter(device), {x, {}, sums, {}, {}});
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
    sum_columns(gpu, {op->out, op->dropout, op->shift, {}, {}});
}
