// Ops in which each chunk of the output depends on one chunk of each input.
#include "backend/cuda/slabs.cuh"

static Launch thread_per_chunk(const char *name, int n_rows, int n_cols)
{
    return {name, count_parts(n_rows * count_parts(n_cols, CHUNK), BLOCK), BLOCK};
}

struct Place {
    int row, col;
};

// The last block's spare threads get a row past the end.
INLINE Place own_chunk(int n_cols)
{
    size_t per_row = count_parts(n_cols, CHUNK), index = thread_in_grid();
    return {(int)(index / per_row), (int)(index % per_row) * CHUNK};
}

static __global__ void copy_rows_kernel(GecCopyRows op)
{
    auto [row, col] = own_chunk(op.out.n_cols);
    if (row >= op.n_rows)
        return;
    int from = op.in_rows ? op.in_rows[row] : row, to = op.out_rows ? op.out_rows[row] : row;
    Chunk x = Dropout(op.dropout).apply(load_chunk(op.in, from, col), row, col, op.out.n_cols);
    if (op.weight != 0)
        FOR_CHUNK (i)
            x.at[i] *= op.weight;
    if (op.accumulate)
        add_scaled(x, 1, load_chunk(op.out, to, col));
    store_chunk(op.out, to, col, x);
}

void copy_rows(GecDevice *device, const GecCopyRows *op)
{
    launch(enter(device), thread_per_chunk("copy_rows", op->n_rows, op->out.n_cols), copy_rows_kernel, *op);
}

static __global__ void embed_kernel(GecEmbed op)
{
    auto [row, col] = own_chunk(op.out.n_cols);
    if (row >= op.out.n_rows)
        return;
    Chunk x = op.position_table.data ? load_chunk(op.position_table, op.positions[row], col) : Chunk{};
    add_scaled(x, op.scale, load_chunk(op.pieces, op.ids[row], col));
    if (op.shift.data)
        add_scaled(x, 1, load_chunk(op.shift, 0, col));
    store_chunk(op.out, row, col, Dropout(op.dropout).apply(x, row, col, op.out.n_cols));
}

void embed(GecDevice *device, const GecEmbed *op)
{
    launch(enter(device), thread_per_chunk("embed", op->out.n_rows, op->out.n_cols), embed_kernel, *op);
}

INLINE float normal_cdf(float x)
{
    return 0.5f * (1 + erff(x * (float)M_SQRT1_2));
}

INLINE float normal_density(float x)
{
    return expf(-0.5f * x * x) * (float)(0.5 * M_2_SQRTPI * M_SQRT1_2);
}

static __global__ void gelu_kernel(GecMatrix in, GecMatrix out)
{
    auto [row, col] = own_chunk(in.n_cols);
    if (row >= in.n_rows)
        return;
    Chunk x = load_chunk(in, row, col);
    FOR_CHUNK (i)
        x.at[i] *= normal_cdf(x.at[i]);
    store_chunk(out, row, col, x);
}

void gelu(GecDevice *device, const GecGelu *op)
{
    GecMatrix x = op->x, out = op->out;
    launch(enter(device), thread_per_chunk("gelu", x.n_rows, x.n_cols), gelu_kernel, x, out);
}

template <typename Access> struct ActivatedRows {
    static constexpr int N_AT_ONCE = sizeof(typename Access::Fetched) == sizeof(uint4) ? 4 : 1;

    struct Fetched {
        typename Access::Fetched x, gradient;
    };

    GecActivateBackward op;

    INLINE Fetched fetch(int row, int col, bool is_wanted) const
    {
        return {Access::fetch(op.x, row, col, is_wanted), Access::fetch(op.gradient, row, col, is_wanted)};
    }

    INLINE Chunk make(const Fetched &fetched, int row, int col) const
    {
        Chunk x = widen(fetched.x), gradient = widen(fetched.gradient);
        FOR_CHUNK (i) {
            if (op.activation == GEC_GELU)
                gradient.at[i] *= normal_cdf(x.at[i]) + x.at[i] * normal_density(x.at[i]);
            else if (x.at[i] <= 0)
                gradient.at[i] = 0;
        }
        Access::put(op.gradient, row, col, gradient);
        return gradient;
    }
};

void activate_backward(GecDevice *device, const GecActivateBackward *op)
{
    if (has_whole_chunks({op->x, op->gradient}))
        sum_rows(enter(device), "activate_backward", ActivatedRows<WholeAccess>{*op}, op->x, op->sums);
    else
        sum_rows(enter(device), "activate_backward", ActivatedRows<AnyAccess>{*op}, op->x, op->sums);
}

// GELU's tanh form has a logistic function of a cubic in place of the normal distribution's function.
constexpr float GELU_SLOPE = 1.5957691216f, GELU_CUBE = 0.044715f;

INLINE float tanh_cdf(float x)
{
    return 1 / (1 + expf(-GELU_SLOPE * (x + GELU_CUBE * x * x * x)));
}

template <bool IS_BACKWARD> static __global__ void gated_gelu_kernel(GecGatedGelu op)
{
    int width = op.out.n_cols;
    auto [row, col] = own_chunk(width);
    if (row >= op.out.n_rows)
        return;
    GecMatrix gates = gec_matrix_cols(op.x, 0, width), linears = gec_matrix_cols(op.x, width, width);
    Chunk gate = load_chunk(gates, row, col), linear = load_chunk(linears, row, col);
    if (!IS_BACKWARD) {
        FOR_CHUNK (i)
            linear.at[i] *= gate.at[i] * tanh_cdf(gate.at[i]);
        store_chunk(op.out, row, col, linear);
        return;
    }
    Chunk d_out = load_chunk(op.out, row, col);
    FOR_CHUNK (i) {
        float x = gate.at[i], cdf = tanh_cdf(x),
              density = cdf * (1 - cdf) * GELU_SLOPE * (1 + 3 * GELU_CUBE * x * x);
        gate.at[i] = d_out.at[i] * linear.at[i] * (cdf + x * density);
        linear.at[i] = d_out.at[i] * x * cdf;
    }
    store_chunk(gates, row, col, gate);
    store_chunk(linears, row, col, linear);
}

void gated_gelu(GecDevice *device, const GecGatedGelu *op)
{
    launch(enter(device), thread_per_chunk("gated_gelu", op->out.n_rows, op->out.n_cols),
           gated_gelu_kernel<false>, *op);
}

void gated_gelu_backward(GecDevice *device, const GecGatedGelu *op)
{
    launch(enter(device), thread_per_chunk("gated_gelu_backward", op->out.n_rows, op->out.n_cols),
           gated_gelu_kernel<true>, *op);
}
