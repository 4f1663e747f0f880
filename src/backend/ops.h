// The op table: all that a model can ask of a device. backend/reference defines each op's result.
//
// Every pointer in an op's arguments is device memory. Ops run in the order called, may return before they
// finish, allocate nothing once warm, and sum in a fixed order, so runs repeat. They cannot fail one by
// one: a device remembers its first failure for `wait`. Any op accepts 0 rows.
//
// A matrix is in the device's compute type unless its comment says f32. Arithmetic is always f32.
#pragma once

#include "base/error.h"
#include "base/ids.h"
#include "base/random.h"

enum {
    GEC_OPS_VERSION = 8, // raise it with any change here: modules are checked against it
    GEC_MAX_HEAD_WIDTH = 128,
    GEC_MAX_TOP = 160, // of GecTopPieces
    GEC_MAX_PREPACKED_COLS = 1 << 14,
    GEC_INT8_BLOCK = 128, // elements of a row of activations that share a scale
    GEC_PACKED_ROW_UNIT = 64,
};

typedef struct GecDevice GecDevice;

// The packed types are weights in a device's own layout (see GecOptionalOps).
typedef enum { GEC_F32, GEC_BF16, GEC_PREPACKED_F32, GEC_PREPACKED_INT8 } GecDtype;

// What a `matmul` whose b is not packed rounds a and b to. In int16, each row of a and column of b has its
// own scale for up to 1,024 steps of depth.
typedef enum { GEC_IN_FP32, GEC_IN_BF16, GEC_IN_INT16, GEC_N_PRODUCT_TYPES } GecProductType;

// A row-major view. With `data` NULL it stands for an optional argument that is absent.
typedef struct {
    void *data;
    int n_rows, n_cols;
    int row_stride; // in elements
    GecDtype dtype;
} GecMatrix;

// The rows of one sentence in a packed matrix.
typedef struct {
    int32_t start, length;
} GecSpan;

// Element i is zeroed if gec_random_uniform(gec_random_key(*step_key, site), i) < rate, else scaled by
// 1 / (1 - rate). In a matrix i = row * n_cols + column. With rate 0, `step_key` may be NULL.
typedef struct {
    float rate;
    uint32_t site;
    const uint64_t *step_key;
} GecDropout;

// out (+)= relu?(op(a) op(b) + bias). `accumulate` excludes `bias` and `relu`.
typedef struct {
    GecMatrix a, b;
    GecMatrix bias; // [1, out.n_cols], optional
    GecMatrix out;  // the compute type or f32
    bool transpose_a, transpose_b, accumulate, relu;
} GecMatmul;

// sums += the sum of each column of x.
typedef struct {
    GecMatrix x;
    GecMatrix sums; // f32 [1, x.n_cols]
} GecColumnSums;

// out[i] (+)= weight * Drop(in[in_rows[i]]), stored at row out_rows[i]. Either list may be NULL for 0,
// 1, 2...; `out_rows` has no repeats. Each matrix may have either type, and without lists they may be the
// same.
typedef struct {
    GecMatrix in, out;
    const int32_t *in_rows, *out_rows;
    int n_rows;
    GecDropout dropout; // its row is i
    bool accumulate;
    float weight; // 0 stands for 1
} GecCopyRows;

// out[i] = Drop(scale * pieces[ids[i]] + position_table[positions[i]] + shift).
// Backward takes the gradients in the same fields: it reads `out` and adds to each table that is present.
typedef struct {
    GecMatrix pieces, position_table; // f32; the second is optional
    GecMatrix shift;                  // f32 [1, width], optional
    const int32_t *ids, *positions;
    float scale;
    GecDropout dropout;
    GecMatrix out;
} GecEmbed;

typedef enum { GEC_RELU, GEC_GELU } GecActivation; // GELU in its erf form

// out = GELU(x), which may be in place.
typedef struct {
    GecMatrix x, out;
} GecGelu;

// gradient *= activation'(x). For ReLU, `x` may as well be the activation's output.
typedef struct {
    GecActivation activation;
    GecMatrix x, gradient;
    GecMatrix sums; // f32 [1, x.n_cols], optional: the result's column sums are added to it
} GecActivateBackward;

// out = GELU(gate) * linear, with GELU in its tanh form. Each row of x is the gate and then the linear part.
// Backward reads the gradient of out in `out`, and overwrites x with its own.
typedef struct {
    GecMatrix x, out;
} GecGatedGelu;

typedef struct {
    GecMatrix x; // optional
    float weight;
    GecDropout dropout;
} GecBranch;

// out = LayerNorm(residual + sum of weight * Drop(branch)), with biased variance and epsilon inside the root.
// Without a bias it is RMSNorm, which takes the mean to be 0.
typedef struct {
    GecMatrix residual; // may be f32
    GecBranch branches[2];
    GecMatrix gain, bias; // f32 [1, width]
    float epsilon;
    GecMatrix out;
    // Kept for backward, both or neither. `normalised` may be the same memory as a branch.
    GecMatrix normalised;     // before gain and bias
    float *inverse_deviation; // [rows]: 1 / sqrt(variance + epsilon)
} GecAddNorm;

typedef struct {
    GecMatrix d_out, normalised;
    const float *inverse_deviation;
    GecMatrix gain;           // f32
    GecMatrix d_residual;     // overwritten, unless `accumulate`; no output overlaps an input
    GecBranch d_branches[2];  // overwritten
    GecMatrix d_gain, d_bias; // f32, added to
    bool accumulate;
    GecMatrix branch_sums[2]; // f32, optional: the column sums of each of `d_branches` are added to it
} GecAddNormBackward;         // of RMSNorm, if d_bias is absent

// T5's scores of attention. Zeroed, it changes nothing.
typedef struct {
    GecMatrix table;        // f32 [buckets, n_heads], optional: added to the scores
    const int32_t *buckets; // [2 * reach + 1], by the key's position less the query's, within ± reach
    int reach;
    bool is_unscaled; // q k' is not divided by the root of the head's width
} GecPositionBias;

// Per sentence and head: out = Drop(softmax(q k' / sqrt(head width))) v. Rows outside the spans are left
// alone. A sentence may have no queries; if it has any, it has a key. The dropout index of a weight is
// (row in q * n_heads + head) * GEC_MAX_SEQUENCE + the key's position in its span.
typedef struct {
    GecMatrix q, k, v, out;
    const GecSpan *queries, *keys; // [n_sentences]
    int n_sentences, n_heads;
    int max_queries, max_keys; // no span is longer
    bool causal;               // query i of a sentence sees keys 0..i
    GecDropout dropout;
    GecPositionBias bias;
} GecAttention;

// Recomputes the weights, and overwrites the three gradients within the spans, which must not overlap.
typedef struct {
    GecAttention forward; // `out` still holds the result
    GecMatrix d_out, d_q, d_k, d_v;
    GecMatrix d_table; // f32 and without gaps, added to; optional
} GecAttentionBackward;

// Decoding over a prefix tree: query i attends to the rows of k and v that are listed in
// slots[paths[i].start...], paths[i].length of them.
typedef struct {
    GecMatrix q, k, v, out;
    const GecSpan *paths; // [q.n_rows]
    const int32_t *slots;
    int n_heads, max_keys;
    GecPositionBias bias; // a query's position is that of its last key
} GecPathAttention;

// Running sums that stay on the device until someone logs them.
typedef struct {
    double loss; // with smoothing
    double nll;  // without
} GecLossSums;

// Cross-entropy against 1 - smoothing on the label plus smoothing / n_cols on every column, summed over rows.
// A negative label has no loss and a zero gradient.
typedef struct {
    GecMatrix logits; // overwritten by the gradient of the summed loss, if `want_gradient`
    const int32_t *labels;
    float smoothing;
    bool want_gradient;
    GecLossSums *sums; // added to
} GecCrossEntropy;

// Per row, log-probabilities of the likeliest pieces, best first (ties: the lower id), and of some that are
// asked for. With several members, their probabilities are averaged first.
typedef struct {
    GecMatrix logits; // f32 [n_members * rows, vocabulary], member after member; may be overwritten
    int n_members;
    int n_top;            // at most the vocabulary's size
    int32_t *top_ids;     // [rows, n_top]
    float *top_log_probs; // [rows, n_top]
    int n_asked;
    const int32_t *asked_ids; // [rows, n_asked]
    float *asked_log_probs;   // [rows, n_asked]
} GecTopPieces;

// What changes from one update to the next; it lives on the device, so no launch depends on it.
typedef struct {
    float gradient_scale; // 1 / the labels that the gradient was summed over
    float step_size;      // lr * sqrt(1 - beta2^t) / (1 - beta1^t)
    float decay;          // lr * weight decay
} GecAdamStep;

typedef struct {
    float gradient_norm; // of the last update: scaled, not yet clipped
    int32_t n_refused;   // counts updates whose gradient was not finite
} GecAdamOutcome;

// g = gradients * gradient_scale, times min(1, clip_norm / (|g| + 1e-6)) unless clip_norm is 0;
// m = beta1 m + (1 - beta1) g; v = beta2 v + (1 - beta2) g^2; w -= decay w + step_size m / (sqrt(v) +
// epsilon). If |g| is not finite, weights and moments stay as they are. Either way the gradients end as
// zeros.
typedef struct {
    float *weights, *gradients, *m, *v;
    void *compute_copy; // the weights in the compute type, rewritten; NULL where that is f32
    size_t count;
    float beta1, beta2, epsilon, clip_norm;
    const GecAdamStep *step;
    GecAdamOutcome *outcome;
} GecAdam;

// The one list of ops: the name, the arguments, and how many random cases the self-test runs. Each has a
// function of that name in cpu/kernels/ and in cuda/, gec_reference_NAME and gec_case_NAME.
// clang-format off
#define GEC_OPS(X) \
    X(matmul, GecMatmul, 220) \
    X(add_column_sums, GecColumnSums, 35) \
    X(copy_rows, GecCopyRows, 80) \
    X(embed, GecEmbed, 35) \
    X(embed_backward, GecEmbed, 35) \
    X(gelu, GecGelu, 35) \
    X(activate_backward, GecActivateBackward, 35) \
    X(gated_gelu, GecGatedGelu, 35) \
    X(gated_gelu_backward, GecGatedGelu, 35) \
    X(add_norm, GecAddNorm, 64) \
    X(add_norm_backward, GecAddNormBackward, 48) \
    X(attention, GecAttention, 24) \
    X(attention_backward, GecAttentionBackward, 24) \
    X(path_attention, GecPathAttention, 14) \
    X(cross_entropy, GecCrossEntropy, 35) \
    X(top_pieces, GecTopPieces, 35) \
    X(adam, GecAdam, 21)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GEC_OP_FIELD(name, Arguments, n_cases) void (*name)(GecDevice *, const Arguments *);

typedef struct {
    void (*close)(GecDevice *);
    // Aligned to 256 bytes and not cleared; NULL if there is no room. `release` accepts NULL.
    void *(*allocate)(GecDevice *, size_t size_bytes);
    void (*release)(GecDevice *, void *memory);
    size_t (*free_bytes)(GecDevice *);
    void (*clear)(GecDevice *, void *memory, size_t size_bytes);
    // The host's memory may be reused as soon as `upload` returns; `download` waits for earlier ops.
    void (*upload)(GecDevice *, void *memory, const void *host, size_t size_bytes);
    void (*download)(GecDevice *, void *host, const void *memory, size_t size_bytes);
    bool (*wait)(GecDevice *, GecError *err);

    GEC_OPS(GEC_OP_FIELD)
} GecOps;

// Element (i, j) stands for values[i * n_cols + j] * scales[i]. Quantising rotates the row
// (backend/rotation.h), makes the scale the largest magnitude / 127 and rounds to nearest, so no value is
// -128.
typedef struct {
    int8_t *values;
    float *scales;
    bool is_unrotated; // as in a model file of format 2
} GecInt8Rows;

// `out` has the type GEC_PREPACKED_INT8, and gec_packed_int8_bytes of memory.
typedef struct {
    GecMatrix in;          // f32; if it is absent...
    GecInt8Rows quantised; // ...these are taken
    GecMatrix out;
    // The rows of `out` that are given: whole units of GEC_PACKED_ROW_UNIT, but for the last of the matrix.
    int first_row, n_rows;
} GecPackInt8;

// Each is NULL where a device lacks it.
typedef struct {
    // Calls `issue`, or else replays as a graph the ops that it issued before under that key. So equal keys
    // must mean equal arguments, until memory is next allocated or released. `issue` may not transfer or
    // wait.
    bool (*replay)(GecDevice *, uint64_t key, bool (*issue)(void *context, GecError *), void *context,
                   GecError *);
    // Makes the GPU the thread's current one, and gives the cudaStream_t that now holds all ops so far.
    void *(*stream)(GecDevice *);

    // Only devices that share the host's memory have any of the rest.

    // Tensors stay f32. False, and no change, if the device lacks that type.
    bool (*use_product_type)(GecDevice *, GecProductType);
    // As `clear`, but the memory costs nothing until it is used.
    void (*discard)(GecDevice *, void *memory, size_t size_bytes);

    // A packed matrix has at most GEC_MAX_PREPACKED_COLS columns and cannot be cut. It serves as the pieces
    // of `embed`, and as the transposed b of a `matmul` that neither transposes a nor accumulates. In f32 the
    // results are the plain matrix's. In int8 each GEC_INT8_BLOCK of a row of a is rotated and quantised too:
    // out = bias + b's scale * the sum over blocks of (the block's scale * its exact integer product). `out`
    // may be for only b's first rows, in units of GEC_PACKED_ROW_UNIT.
    GecMatrix (*pack_f32)(GecDevice *, GecMatrix dense); // in place
    // A device has all of these or none.
    void (*pack_int8)(GecDevice *, const GecPackInt8 *);
    void (*unpack_int8)(GecDevice *, GecMatrix packed, GecInt8Rows *out);
    void (*read_packed_row)(GecDevice *, GecMatrix packed, int row, float *values);
    void (*write_packed_row)(GecDevice *, GecMatrix packed, int row, const float *values);
} GecOptionalOps;

// A back end's own state follows this in a larger struct. A device serves one thread at a time.
struct GecDevice {
    GecOps ops;
    GecOptionalOps optional;
    GecDtype compute_type;
    GecProductType product_type, fastest_product_type;
    bool is_gpu;
    bool gains_by_int8;    // it has int8 products, and they are faster than its others
    char description[160]; // "cpu x2 (AVX2)", "NVIDIA H100 (sm_90)"
    char why_no_gpu[240];  // if "auto" found an NVIDIA driver, yet took the CPU
    double product_flops;  // of a GPU's products so far
    long n_slow_products;  // of those, how many its library refused
};

// The one symbol that the CUDA module exports, as "gec_cuda_open". It refuses another `ops_version`.
typedef GecDevice *GecCudaOpen(int ops_version, int index, GecError *err);

GEC_PORTABLE size_t gec_dtype_bytes(GecDtype dtype)
{
    return dtype == GEC_F32 ? 4 : 2;
}

GEC_PORTABLE int gec_position_bucket(const GecPositionBias *bias, int query, int key)
{
    int offset = key - query, reach = bias->reach;
    return bias->buckets[reach + (offset < -reach ? -reach : offset > reach ? reach : offset)];
}

GEC_PORTABLE float gec_position_bias(const GecPositionBias *bias, int head, int query, int key)
{
    const float *table = (const float *)bias->table.data;
    return table ? table[(size_t)gec_position_bucket(bias, query, key) * bias->table.row_stride + head] : 0;
}

GEC_PORTABLE bool gec_is_prepacked(GecMatrix matrix)
{
    return matrix.dtype == GEC_PREPACKED_F32 || matrix.dtype == GEC_PREPACKED_INT8;
}

// Rows come in multiples of 64, each with its scale and whole words of four values. One more word says
// whether they are rotated.
GEC_PORTABLE size_t gec_packed_int8_bytes(int n_rows, int n_cols)
{
    return ((size_t)n_rows + 63) / 64 * 64 * (1 + ((size_t)n_cols + 3) / 4) * 4 + 4;
}

GEC_PORTABLE GecMatrix gec_matrix(void *data, int n_rows, int n_cols, GecDtype dtype)
{
    GecMatrix matrix = {data, n_rows, n_cols, n_cols, dtype};
    return matrix;
}

// On a GPU each row starts on 16 bytes, as its fast products and loads need.
GEC_PORTABLE GecMatrix gec_matrix_for(const GecDevice *device, int n_rows, int n_cols, GecDtype dtype)
{
    GecMatrix matrix = gec_matrix(NULL, n_rows, n_cols, dtype);
    if (device->is_gpu)
        matrix.row_stride = (n_cols + 7) / 8 * 8;
    return matrix;
}

GEC_PORTABLE size_t gec_matrix_bytes(GecMatrix matrix)
{
    return (size_t)matrix.n_rows * matrix.row_stride * gec_dtype_bytes(matrix.dtype);
}

// A part of an absent matrix is absent.
GEC_PORTABLE GecMatrix gec_matrix_rows(GecMatrix matrix, int first, int count)
{
    if (matrix.data)
        matrix.data = (char *)matrix.data + (size_t)first * matrix.row_stride * gec_dtype_bytes(matrix.dtype);
    matrix.n_rows = count;
    return matrix;
}

GEC_PORTABLE GecMatrix gec_matrix_cols(GecMatrix matrix, int first, int count)
{
    if (matrix.data)
        matrix.data = (char *)matrix.data + (size_t)first * gec_dtype_bytes(matrix.dtype);
    matrix.n_cols = count;
    return matrix;
}
