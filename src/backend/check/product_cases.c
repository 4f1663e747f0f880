// Cases for products, plain and by the optional ops. A device that lacks one of those, as the reference does,
// computes its definition.
#include "backend/check/cases.h"
#include "backend/reference/element.h"
#include "backend/reference/reference.h"
#include "backend/rotation.h"

static GecMatmul make_product(GecTrial *trial, double unit)
{
    // Out's rows, out's columns, depth. Their count is odd, so each meets every option.
    static const int sizes[][3] = {{7, 33, 1},   {1, 7, 33},     {33, 1, 7},    {0, 7, 7},
                                   {7, 33, 0},   {64, 64, 64},   {5, 130, 200}, {50, 2, 96},
                                   {70, 41, 24}, {20, 19, 1100}, {300, 97, 40}};
    const int *size = sizes[trial->index % GEC_COUNT(sizes)];
    int n_rows = size[0], n_cols = size[1], depth = size[2];
    GecMatmul op = {.transpose_a = gec_trial_option(trial, 0), .transpose_b = gec_trial_option(trial, 1)};
    op.a = op.transpose_a ? GEC_MATRIX(trial, "a", depth, n_rows) : GEC_MATRIX(trial, "a", n_rows, depth);
    op.b = GEC_MATRIX(trial, "b", op.transpose_b ? n_cols : depth, op.transpose_b ? depth : n_cols,
                      .spread = 1 / sqrtf(depth + 1));
    int ending = trial->index / 4 % 5; // plain, bias, ReLU, both, accumulate
    if (ending & 1)
        op.bias = GEC_MATRIX(trial, "bias", 1, n_cols);
    op.relu = ending & 2;
    op.accumulate = ending == 4;
    op.out = GEC_MATRIX(trial, "out", n_rows, n_cols, .is_f32 = trial->index / 20 % 2,
                        .is_output = !op.accumulate, .unit = unit);
    return op;
}

void gec_case_matmul(GecTrial *trial)
{
    GecMatmul op = make_product(trial, 1);
    GEC_TRY_OP(trial, matmul, &op);
}

// An output layer's three products, over a vocabulary that ends within the last 16 bytes of an aligned row.
void gec_case_matmul_logits(GecTrial *trial)
{
    enum { WIDTH = 16 };
    int n_rows = 3 + trial->index, n_pieces = 2048 + (const int[]){1, 4, 7}[trial->index % 3];
    trial->row_gap = 0;
    GecMatrix x = GEC_MATRIX(trial, "x", n_rows, WIDTH), bias = GEC_MATRIX(trial, "bias", 1, n_pieces);
    GecMatrix pieces = GEC_MATRIX(trial, "pieces", n_pieces, WIDTH, .spread = 0.02f);
    GecMatrix d_pieces = GEC_MATRIX(trial, "d_pieces", n_pieces, WIDTH, .is_f32 = true);
    bool adds = gec_trial_option(trial, 0), is_f32 = gec_trial_option(trial, 1);
    GecMatrix d_x = GEC_MATRIX(trial, "d_x", n_rows, WIDTH, .spread = 0.1f, .is_output = !adds);
    trial->row_gap = 8 - n_pieces % 8;
    trial->is_start_aligned = true;
    GecMatrix logits = GEC_MATRIX(trial, "logits", n_rows, n_pieces, .is_f32 = is_f32, .is_output = true);
    GecMatrix d_logits = GEC_MATRIX(trial, "d_logits", n_rows, n_pieces);
    GEC_TRY_OP(trial, matmul, &(GecMatmul){x, pieces, bias, logits, .transpose_b = true});
    GEC_TRY_OP(trial, matmul,
               &(GecMatmul){d_logits, x, .out = d_pieces, .transpose_a = true, .accumulate = true});
    GEC_TRY_OP(trial, matmul, &(GecMatmul){d_logits, pieces, .out = d_x, .accumulate = adds});
}

// In the host's memory, which a device with optional ops shares.
static GecMatrix dense_copy(GecTrial *trial, GecMatrix x, bool rounds_to_bf16)
{
    float *values = gec_trial_alloc(trial, (size_t)x.n_rows * x.n_cols, sizeof(float));
    GecMatrix copy = gec_matrix(values, x.n_rows, x.n_cols, GEC_F32);
    for (int i = 0; values && i < x.n_rows; i++)
        for (int j = 0; j < x.n_cols; j++)
            *values++ =
                rounds_to_bf16 ? gec_bf16_to_float(gec_bf16_from_float(gec_get(x, i, j))) : gec_get(x, i, j);
    return copy;
}

// False if the device lacks that type.
static bool try_product_in(GecTrial *trial, const GecMatmul *op, GecProductType type)
{
    GecDevice *device = trial->device;
    GecProductType in_use = device->product_type;
    if (!device->optional.use_product_type || !device->optional.use_product_type(device, type))
        return false;
    GEC_TRY_OP(trial, matmul, op);
    return device->optional.use_product_type(device, in_use);
}

void gec_case_matmul_bf16(GecTrial *trial)
{
    GecMatmul op = make_product(trial, 1);
    if (try_product_in(trial, &op, GEC_IN_BF16))
        return;
    op.a = dense_copy(trial, op.a, true);
    op.b = dense_copy(trial, op.b, true);
    GEC_TRY_OP(trial, matmul, &op);
}

// Against the exact product, so the tolerance allows for the rounding.
void gec_case_matmul_int16(GecTrial *trial)
{
    GecMatmul op = make_product(trial, 50);
    if (!try_product_in(trial, &op, GEC_IN_INT16))
        GEC_TRY_OP(trial, matmul, &op);
}

// Returns memory for the caller to release.
static GecMatrix pack(GecTrial *trial, GecMatrix dense, GecDtype dtype)
{
    GecDevice *device = trial->device;
    size_t f32_bytes = sizeof(float) * dense.n_rows * dense.n_cols;
    GecMatrix packed = dense;
    packed.data =
        device->ops.allocate(device, GEC_MAX(f32_bytes, gec_packed_int8_bytes(dense.n_rows, dense.n_cols)));
    if (!packed.data) {
        trial->failed = !gec_fail(trial->err, "out of memory while checking %s", device->description);
    } else if (dtype == GEC_PREPACKED_INT8) {
        packed.dtype = dtype;
        device->optional.pack_int8(device,
                                   &(GecPackInt8){.in = dense, .out = packed, .n_rows = packed.n_rows});
    } else {
        device->ops.upload(device, packed.data, dense.data, f32_bytes);
        packed = device->optional.pack_f32(device, packed);
    }
    return packed;
}

static void round_to_int8(GecMatrix dense)
{
    int8_t values[GEC_MAX_PREPACKED_COLS];
    for (int i = 0; i < dense.n_rows; i++) {
        float *row = (float *)dense.data + (size_t)i * dense.row_stride;
        gec_rotate_blocks(row, dense.n_cols, row);
        float scale = gec_reference_quantise(row, dense.n_cols, values);
        for (int j = 0; j < dense.n_cols; j++)
            row[j] = scale * (float)values[j];
        gec_rotate_blocks(row, dense.n_cols, row);
    }
}

// Tied weights: they multiply, and serve as a table of pieces.
static void use_weights(GecTrial *trial, GecDtype dtype, bool can_pack)
{
    // Out's columns and depth. With 13 counts of rows, each meets each.
    static const int sizes[][2] = {{1, 1}, {7, 33}, {64, 128}, {130, 259}, {70, 1100}};
    const int *size = sizes[trial->index % GEC_COUNT(sizes)];
    int n_rows = (const int[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 17, 131}[trial->index % 13];
    GecMatmul op = {.transpose_b = true, .relu = gec_trial_option(trial, 0)};
    op.a = GEC_MATRIX(trial, "a", n_rows, size[1], .mean = gec_trial_option(trial, 2));
    op.b = dense_copy(trial, GEC_MATRIX(trial, "b", size[0], size[1], .spread = 1 / sqrtf(size[1])), false);
    if (gec_trial_option(trial, 1))
        op.bias = GEC_MATRIX(trial, "bias", 1, size[0]);
    op.out = GEC_MATRIX(trial, "out", n_rows, size[0], .is_output = true);
    GecEmbed lookup = {.ids = gec_trial_ids(trial, "ids", n_rows, 0, size[0]), .scale = 2};
    lookup.out = GEC_MATRIX(trial, "pieces", n_rows, size[1], .is_output = true);
    if (trial->failed)
        return;
    if (can_pack)
        op.b = pack(trial, op.b, dtype);
    if (can_pack || dtype != GEC_PREPACKED_INT8) {
        GEC_TRY_OP(trial, matmul, &op);
    } else {
        gec_reference_int8_matmul(&op);
        round_to_int8(op.b);
    }
    lookup.pieces = op.b;
    GEC_TRY_OP(trial, embed, &lookup);
    if (can_pack)
        trial->device->ops.release(trial->device, op.b.data);
}

void gec_case_packed_f32(GecTrial *trial)
{
    use_weights(trial, GEC_PREPACKED_F32, trial->device->optional.pack_f32);
}

void gec_case_packed_int8(GecTrial *trial)
{
    use_weights(trial, GEC_PREPACKED_INT8, trial->device->optional.pack_int8);
}
