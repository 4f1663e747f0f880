// Dropout, residual and layer norm. Each block is one warp, with one row.
#include "backend/cuda/kernel.cuh"

INLINE void add_branch(Chunk &sum, const GecBranch &branch, int row, int col)
{
    if (branch.x.data)
        add_scaled(sum, branch.weight,
                   Dropout(branch.dropout).apply(load_chunk(branch.x, row, col), row, col, branch.x.n_cols));
}

// The row's sum waits in shared memory, in f32. A lane reads back only what it wrote, so needs no barrier.
static __global__ void add_norm_kernel(GecAddNorm op)
{
    Chunk *sums = shared<Chunk>();
    int row = blockIdx.x, width = op.out.n_cols;
    float total = 0;
    FOR_OWN_CHUNKS (col, width) {
        Chunk x = load_chunk(op.residual, row, col);
        add_branch(x, op.branches[0], row, col);
        add_branch(x, op.branches[1], row, col);
        sums[col / CHUNK] = x;
        FOR_CHUNK (i)
            total += x.at[i];
    }
    float mean = op.bias.data ? reduce_lanes(total, Sum()) / width : 0, squares = 0;
    FOR_OWN_CHUNKS (col, width) {
        Chunk x = sums[col / CHUNK];
        FOR_CHUNK (i)
            if (col + i < width)
                squares += (x.at[i] - mean) * (x.at[i] - mean);
    }
    float inverse_deviation = 1 / sqrtf(reduce_lanes(squares, Sum()) / width + op.epsilon);
    if (op.inverse_deviation && threadIdx.x == 0)
        op.inverse_deviation[row] = inverse_deviation;
    FOR_OWN_CHUNKS (col, width) {
        Chunk x = sums[col / CHUNK], gain = load_chunk(op.gain, 0, col),
              out = op.bias.data ? load_chunk(op.bias, 0, col) : Chunk{};
        FOR_CHUNK (i) {
            x.at[i] = (x.at[i] - mean) * inverse_deviation;
            out.at[i] += gain.at[i] * x.at[i];
        }
        if (op.normalised.data)
            store_chunk(op.normalised, row, col, x);
        store_chunk(op.out, row, col, out);
    }
}

void add_norm(GecDevice *device, const GecAddNorm *op)
{
    size_t row_bytes = count_parts(op->out.n_cols, CHUNK) * sizeof(Chunk);
    launch(enter(device), {"add_norm", op->out.n_rows, WARP, row_bytes}, add_norm_kernel, *op);
}

INLINE Chunk load_d_normalised(const GecAddNormBackward &op, int row, int col)
{
    Chunk d = load_chunk(op.d_out, row, col), gain = load_chunk(op.gain, 0, col);
    FOR_CHUNK (i)
        d.at[i] *= gain.at[i];
    return d;
}

INLINE void store_d_branch(const GecBranch &branch, int row, int col, const Chunk &d_sum)
{
    if (!branch.x.data)
        return;
    Chunk d = {};
    add_scaled(d, branch.weight, Dropout(branch.dropout).apply(d_sum, row, col, branch.x.n_cols));
    store_chunk(branch.x, row, col, d);
}

static __global__ void add_norm_backward_kernel(GecAddNormBackward op)
{
    int row = blockIdx.x, width = op.d_out.n_cols;
    float total = 0, along = 0;
    FOR_OWN_CHUNKS (col, width) {
        Chunk d = load_d_normalised(op, row, col);
        FOR_CHUNK (i)
            total += d.at[i];
        along += dot(d, load_chunk(op.normalised, row, col));
    }
    float mean = op.d_bias.data ? reduce_lanes(total, Sum()) / width : 0;
    float mean_along = reduce_lanes(along, Sum()) / width;
    float inverse_deviation = op.inverse_deviation[row];
    FOR_OWN_CHUNKS (col, width) {
        Chunk d = load_d_normalised(op, row, col), x = load_chunk(op.normalised, row, col);
        FOR_CHUNK (i)
            d.at[i] = (d.at[i] - mean - x.at[i] * mean_along) * inverse_deviation;
        store_d_branch(op.d_branches[0], row, col, d);
        store_d_branch(op.d_branches[1], row, col, d);
        if (!op.d_residual.data)
            continue;
        if (op.accumulate)
            add_scaled(d, 1, load_chunk(op.d_residual, row, col));
        store_chunk(op.d_residual, row, col, d);
    }
}

void add_norm_backward(GecDevice *device, const GecAddNormBackward *op)
{
    Gpu &gpu = enter(device);
    launch(gpu, {"add_norm_backward", op->d_out.n_rows, WARP}, add_norm_backward_kernel, *op);
    sum_columns(gpu, {op->d_out, {}, op->d_bias, op->normalised, op->d_gain});
}
