// Dropout, residual and layer norm. A block has a row at a time, in its registers: a chunk for each thread.
#include "backend/cuda/slabs.cuh"

static int count_threads(Gpu &gpu, int width)
{
    int n_threads = (int)count_parts(width, STRIPE) * WARP;
    if (n_threads > MAX_REDUCED_THREADS)
        fail(gpu, "a layer norm", "on a GPU, a model can be at most 4096 wide");
    return n_threads;
}

INLINE float sum_of(const Chunk &chunk)
{
    float sum = 0;
    FOR_CHUNK (i)
        sum += chunk.at[i];
    return sum;
}

INLINE Chunk weigh_branch(const GecBranch &branch, const Chunk &chunk, int row, int col)
{
    Chunk weighed = {};
    if (branch.x.data)
        add_scaled(weighed, branch.weight, Dropout(branch.dropout).apply(chunk, row, col, branch.x.n_cols));
    return weighed;
}

template <typename Access>
static __global__ void __launch_bounds__(MAX_REDUCED_THREADS) add_norm_kernel(GecAddNorm op)
{
    int row = blockIdx.x, col = threadIdx.x * CHUNK, width = op.out.n_cols;
    bool is_own = col < width;
    auto residual = Access::fetch(op.residual, row, col, is_own),
         first = Access::fetch(op.branches[0].x, row, col, is_own),
         second = Access::fetch(op.branches[1].x, row, col, is_own);
    Chunk gain = Access::fetch_f32(op.gain, col, is_own), out = Access::fetch_f32(op.bias, col, is_own);
    Chunk x = widen(residual);
    add_scaled(x, 1, weigh_branch(op.branches[0], widen(first), row, col));
    add_scaled(x, 1, weigh_branch(op.branches[1], widen(second), row, col));

    float mean = op.bias.data ? reduce_block(sum_of(x), Sum()) / width : 0;
    FOR_CHUNK (i)
        x.at[i] = col + i < width ? x.at[i] - mean : 0;
    float inverse_deviation = 1 / sqrtf(reduce_block(dot(x, x), Sum()) / width + op.epsilon);
    if (!is_own)
        return;
    if (op.inverse_deviation && threadIdx.x == 0)
        op.inverse_deviation[row] = inverse_deviation;
    FOR_CHUNK (i) {
        x.at[i] *= inverse_deviation;
        out.at[i] += gain.at[i] * x.at[i];
    }
    if (op.normalised.data)
        Access::put(op.normalised, row, col, x);
    Access::put(op.out, row, col, out);
}

void add_norm(GecDevice *device, const GecAddNorm *op)
{
    Gpu &gpu = enter(device);
    bool is_whole =
        has_whole_chunks({op->residual, op->branches[0].x, op->branches[1].x, op->normalised, op->out}) &&
        has_whole_chunks({op->gain, op->bias}, GEC_F32);
    launch(gpu, {"add_norm", op->out.n_rows, count_threads(gpu, op->out.n_cols), REDUCE_BLOCK_BYTES},
           is_whole ? add_norm_kernel<WholeAccess> : add_norm_kernel<AnyAccess>, *op);
}

enum { SUM_OF_GAIN, SUM_OF_BIAS, SUM_OF_BRANCH };

template <typename Access> struct BackwardRow {
    typename Access::Fetched d_out, normalised, d_residual;
    float inverse_deviation;

    INLINE BackwardRow(const GecAddNormBackward &op, int row, int col, bool is_wanted)
        : d_out(Access::fetch(op.d_out, row, col, is_wanted)),
          normalised(Access::fetch(op.normalised, row, col, is_wanted)),
          d_residual(Access::fetch(op.d_residual, row, col, is_wanted && op.accumulate)),
          inverse_deviation(is_wanted ? op.inverse_deviation[row] : 0)
    {
    }
};

// A block per slab. It fetches its next row before it works on this one.
template <typename Access>
static __global__ void __launch_bounds__(MAX_REDUCED_THREADS)
    add_norm_backward_kernel(GecAddNormBackward op, Slabs slabs)
{
    int col = threadIdx.x * CHUNK, width = op.d_out.n_cols, n_rows = op.d_out.n_rows, step = gridDim.x;
    bool is_own = col < width;
    Chunk gain = Access::fetch_f32(op.gain, col, is_own), sums[MAX_KINDS] = {};
    BackwardRow<Access> next(op, blockIdx.x, col, is_own);
    for (int row = blockIdx.x; row < n_rows; row += step) {
        BackwardRow<Access> now = next;
        next = BackwardRow<Access>(op, row + step, col, is_own && row + step < n_rows);
        Chunk d = widen(now.d_out), x = widen(now.normalised);
        FOR_CHUNK (i) {
            sums[SUM_OF_GAIN].at[i] += d.at[i] * x.at[i];
            sums[SUM_OF_BIAS].at[i] += d.at[i];
            d.at[i] *= gain.at[i];
        }
        float mean = op.d_bias.data ? reduce_block(sum_of(d), Sum()) / width : 0;
        float mean_along = reduce_block(dot(d, x), Sum()) / width;
        FOR_CHUNK (i)
            d.at[i] = (d.at[i] - mean - x.at[i] * mean_along) * now.inverse_deviation;
#pragma unroll
        for (int b = 0; b < 2; b++)
            if (is_own && op.d_branches[b].x.data) {
                Chunk d_branch = weigh_branch(op.d_branches[b], d, row, col);
                add_scaled(sums[SUM_OF_BRANCH + b], 1, d_branch);
                Access::put(op.d_branches[b].x, row, col, d_branch);
            }
        add_scaled(d, 1, widen(now.d_residual));
        if (is_own && op.d_residual.data)
            Access::put(op.d_residual, row, col, d);
    }
#pragma unroll
    for (int kind = 0; kind < MAX_KINDS; kind++)
        slabs.put(kind, blockIdx.x, col, sums[kind]);
}

void add_norm_backward(GecDevice *device, const GecAddNormBackward *op)
{
    Gpu &gpu = enter(device);
    bool is_whole = has_whole_chunks({op->d_out, op->normalised, op->d_residual, op->d_branches[0].x,
                                      op->d_branches[1].x}) &&
                    has_whole_chunks({op->gain}, GEC_F32);
    Slabs slabs =
        start_slabs(gpu, op->d_out, {op->d_gain, op->d_bias, op->branch_sums[0], op->branch_sums[1]});
    launch(
        gpu, {"add_norm_backward", slabs.n_slabs, count_threads(gpu, op->d_out.n_cols), REDUCE_BLOCK_BYTES},
        is_whole ? add_norm_backward_kernel<WholeAccess> : add_norm_backward_kernel<AnyAccess>, *op, slabs);
    finish_slabs(gpu, slabs);
}
