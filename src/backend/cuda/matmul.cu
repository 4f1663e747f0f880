// Matrix products: cuBLASLt, or a plain kernel where it has no algorithm.
#include <cublasLt.h>
#include <new>
#include <string.h>
#include <type_traits>

#include "backend/cuda/kernel.cuh"

constexpr size_t WORKSPACE_BYTES = 32 << 20;
constexpr int N_PLANS = 1 << 15; // batches differ in rows, so a run meets many shapes

// All that the choice of an algorithm depends on. It has no padding, so its bytes can be compared.
struct Shape {
    struct Operand {
        int n_rows, n_cols, row_stride;
        GecDtype dtype;
        uint32_t alignment;
    } a, b, out;
    uint32_t transpose_a, transpose_b;
    cublasLtEpilogue_t epilogue;
};
static_assert(std::has_unique_object_representations_v<Shape>);

struct Plan {
    Shape shape;
    bool has_algorithm;
    cublasLtMatmulAlgo_t algorithm;
};

struct Products {
    cublasLtHandle_t library;
    void *workspace;
    Plan plans[N_PLANS]; // by the shape's hash; a newcomer evicts
};

static bool check(Gpu &gpu, cublasStatus_t status)
{
    return status == CUBLAS_STATUS_SUCCESS ? !gpu.failure
                                           : fail(gpu, "cuBLASLt", cublasLtGetStatusString(status));
}

bool open_products(Gpu &gpu)
{
    gpu.products = new (std::nothrow) Products();
    if (!gpu.products)
        return fail(gpu, "starting", "out of memory");
    return check(gpu, "starting", cudaMalloc(&gpu.products->workspace, WORKSPACE_BYTES)) &&
           check(gpu, cublasLtCreate(&gpu.products->library));
}

void close_products(Gpu &gpu)
{
    if (!gpu.products)
        return;
    if (gpu.products->library)
        cublasLtDestroy(gpu.products->library);
    cudaFree(gpu.products->workspace);
    delete gpu.products;
}

// Of every row's start. Steps between 16 and 256 bytes would only multiply the shapes.
static uint32_t alignment(const GecMatrix &matrix)
{
    uintptr_t start = (uintptr_t)matrix.data,
              bits = start | matrix.row_stride * gec_dtype_bytes(matrix.dtype);
    if (!has_aligned_rows(matrix))
        return bits & -bits;
    return start % 256 == 0 ? 256 : 16;
}

static Shape shape_of(const GecMatmul &op)
{
    auto operand = [](const GecMatrix &x) -> Shape::Operand {
        return {x.n_rows, x.n_cols, x.row_stride, x.dtype, alignment(x)};
    };
    cublasLtEpilogue_t with_bias = op.relu ? CUBLASLT_EPILOGUE_RELU_BIAS : CUBLASLT_EPILOGUE_BIAS;
    cublasLtEpilogue_t without = op.relu ? CUBLASLT_EPILOGUE_RELU : CUBLASLT_EPILOGUE_DEFAULT;
    return {operand(op.a),  operand(op.b),  operand(op.out),
            op.transpose_a, op.transpose_b, op.bias.data ? with_bias : without};
}

static Plan &place_of(Products &products, const Shape &shape)
{
    uint32_t words[sizeof shape / sizeof(uint32_t)];
    memcpy(words, &shape, sizeof shape);
    uint64_t hash = 0;
    for (uint32_t word : words)
        hash = gec_random_key(hash, word);
    return products.plans[hash % N_PLANS];
}

// cuBLASLt is column-major, so it sees each matrix transposed and is asked for out' = op(b)' op(a)':
// its A is our b, and its B our a.
struct Description {
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t a, b, out;
};

static bool describe(Gpu &gpu, const GecMatmul &op, const Shape &shape, Description &description)
{
    auto lay_out = [&](cublasLtMatrixLayout_t layout, const GecMatrix &x) {
        cudaDataType type = x.dtype == GEC_F32 ? CUDA_R_32F : CUDA_R_16BF;
        return check(gpu, cublasLtMatrixLayoutInit(layout, type, x.n_cols, x.n_rows, x.row_stride));
    };
    auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
        return check(gpu,
                     cublasLtMatmulDescSetAttribute(&description.product, attribute, &value, sizeof value));
    };
    return lay_out(&description.a, op.a) && lay_out(&description.b, op.b) &&
           lay_out(&description.out, op.out) &&
           check(gpu, cublasLtMatmulDescInit(&description.product, CUBLAS_COMPUTE_32F, CUDA_R_32F)) &&
           set(CUBLASLT_MATMUL_DESC_TRANSA, op.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N) &&
           set(CUBLASLT_MATMUL_DESC_TRANSB, op.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N) &&
           set(CUBLASLT_MATMUL_DESC_EPILOGUE, shape.epilogue) &&
           (!op.bias.data || set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, op.bias.data));
}

// Takes the heuristic's first choice and times nothing, so that every run chooses alike.
static Plan ask_heuristic(Gpu &gpu, const Shape &shape, Description &description, uint32_t reduction_schemes)
{
    cublasLtMatmulPreferenceOpaque_t preference;
    auto set = [&](cublasLtMatmulPreferenceAttributes_t attribute, auto value) {
        return check(gpu, cublasLtMatmulPreferenceSetAttribute(&preference, attribute, &value, sizeof value));
    };
    bool is_set = check(gpu, cublasLtMatmulPreferenceInit(&preference)) &&
                  set(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, (uint64_t)WORKSPACE_BYTES) &&
                  set(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, reduction_schemes) &&
                  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, shape.b.alignment) &&
                  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, shape.a.alignment) &&
                  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, shape.out.alignment) &&
                  set(CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, shape.out.alignment);
    cublasLtMatmulHeuristicResult_t best = {};
    int n_found = 0;
    bool is_found =
        is_set &&
        cublasLtMatmulAlgoGetHeuristic(gpu.products->library, &description.product, &description.b,
                                       &description.a, &description.out, &description.out, &preference, 1,
                                       &best, &n_found) == CUBLAS_STATUS_SUCCESS &&
        n_found > 0 && best.state == CUBLAS_STATUS_SUCCESS;
    return {shape, is_found, best.algo};
}

// cuBLASLt 12.8 and 13.1 are reported to leave out the last depth % 64 terms, if those are fewer than the
// parts into which they split a sum. Such a sum is not split.
static Plan make_plan(Gpu &gpu, const Shape &shape, Description &description)
{
    // The other schemes add up a split product in bf16.
    Plan plan = ask_heuristic(gpu, shape, description, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE);
    int32_t n_last = (shape.transpose_a ? shape.a.n_rows : shape.a.n_cols) % 64, n_parts = 0;
    if (plan.has_algorithm && n_last > 0)
        check(gpu, cublasLtMatmulAlgoConfigGetAttribute(&plan.algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM,
                                                        &n_parts, sizeof n_parts, nullptr));
    return n_last < n_parts ? ask_heuristic(gpu, shape, description, CUBLASLT_REDUCTION_SCHEME_NONE) : plan;
}

// cuBLASLt wants the bias in the output's type. Aligning it as well keeps it out of the Shape.
static GecMatrix fit_bias(Gpu &gpu, const GecMatrix &bias, GecDtype dtype)
{
    if (!bias.data || (bias.dtype == dtype && (uintptr_t)bias.data % 256 == 0))
        return bias;
    GecCopyRows copy = {};
    copy.in = bias;
    copy.out = gec_matrix(scratch(gpu, bias.n_cols * gec_dtype_bytes(dtype)), 1, bias.n_cols, dtype);
    copy.n_rows = 1;
    copy_rows(&gpu, &copy);
    return copy.out;
}

static bool multiply_by_library(Gpu &gpu, GecMatmul op)
{
    op.bias = fit_bias(gpu, op.bias, op.out.dtype);
    Shape shape = shape_of(op);
    Description description;
    if (!describe(gpu, op, shape, description))
        return false;
    Products &products = *gpu.products;
    Plan &plan = place_of(products, shape);
    if (memcmp(&plan.shape, &shape, sizeof shape) != 0)
        plan = make_plan(gpu, shape, description);
    if (!plan.has_algorithm)
        return false;
    float alpha = 1, beta = op.accumulate ? 1 : 0;
    cublasStatus_t status =
        cublasLtMatmul(products.library, &description.product, &alpha, op.b.data, &description.b, op.a.data,
                       &description.a, &beta, op.out.data, &description.out, op.out.data, &description.out,
                       &plan.algorithm, products.workspace, WORKSPACE_BYTES, gpu.stream);
    plan.has_algorithm = status != CUBLAS_STATUS_NOT_SUPPORTED;
    return plan.has_algorithm && check(gpu, status);
}

constexpr int SIDE = 16;

struct PlainTiles {
    float a[SIDE][SIDE + 1], b[SIDE][SIDE + 1];
};

// Element (row, col) of op(x), which is zero outside the matrix.
INLINE float load_operand(const GecMatrix &x, bool transpose, int row, int col)
{
    int i = transpose ? col : row, j = transpose ? row : col;
    return i < x.n_rows && j < x.n_cols ? load(x, i, j) : 0;
}

// A block per square of the output, a thread per element.
static __global__ void plain_matmul_kernel(GecMatmul op, int depth)
{
    PlainTiles &tiles = *shared<PlainTiles>();
    int n_across = count_parts(op.out.n_cols, SIDE), y = threadIdx.x / SIDE, x = threadIdx.x % SIDE;
    int row = blockIdx.x / n_across * SIDE + y, col = blockIdx.x % n_across * SIDE + x;
    float sum = 0;
    for (int first = 0; first < depth; first += SIDE) {
        tiles.a[y][x] = load_operand(op.a, op.transpose_a, row, first + x);
        tiles.b[y][x] = load_operand(op.b, op.transpose_b, first + y, col);
        __syncthreads();
        for (int k = 0; k < SIDE; k++)
            sum += tiles.a[y][k] * tiles.b[k][x];
        __syncthreads();
    }
    if (row >= op.out.n_rows || col >= op.out.n_cols)
        return;
    if (op.bias.data)
        sum += load(op.bias, 0, col);
    if (op.accumulate)
        sum += load(op.out, row, col);
    store(op.out, row, col, op.relu && sum < 0 ? 0 : sum);
}

static void multiply(Gpu &gpu, const GecMatmul &op)
{
    int depth = op.transpose_a ? op.a.n_rows : op.a.n_cols;
    size_t n_squares = count_parts(op.out.n_rows, SIDE) * count_parts(op.out.n_cols, SIDE);
    gpu.product_flops += 2.0 * depth * op.out.n_rows * op.out.n_cols;
    if (n_squares == 0 || (depth > 0 && multiply_by_library(gpu, op)))
        return;
    gpu.n_slow_products += depth > 0;
    launch(gpu, {"matmul", n_squares, SIDE * SIDE, sizeof(PlainTiles)}, plain_matmul_kernel, op, depth);
}

// cuBLASLt's fast kernels want whole chunks in each row, which logits over 28,996 or 50,265 pieces lack.
static bool has_ragged_end(const GecMatrix &x)
{
    constexpr int WORTH_A_LAUNCH = 2048; // columns
    return x.n_cols >= WORTH_A_LAUNCH && x.n_cols % CHUNK != 0 && has_aligned_rows(x);
}

// Cuts the columns of `bulk`, or its rows, at the last whole chunk.
static void cut_end(GecMatrix &bulk, GecMatrix &end, bool cuts_cols)
{
    auto part = cuts_cols ? gec_matrix_cols : gec_matrix_rows;
    int count = cuts_cols ? bulk.n_cols : bulk.n_rows, n_whole = count / CHUNK * CHUNK;
    end = part(bulk, n_whole, count - n_whole);
    bulk = part(bulk, 0, n_whole);
}

// A ragged end becomes a small product of its own.
void matmul(GecDevice *device, const GecMatmul *op)
{
    Gpu &gpu = enter(device);
    GecMatmul bulk = *op, end = *op;
    if (has_ragged_end(op->out)) {
        cut_end(bulk.out, end.out, true);
        cut_end(bulk.bias, end.bias, true);
        cut_end(bulk.b, end.b, !op->transpose_b);
    } else if (has_ragged_end(op->a) && op->transpose_a) {
        cut_end(bulk.a, end.a, true);
        cut_end(bulk.out, end.out, false);
    } else if (has_ragged_end(op->a) && !op->relu && !op->bias.data) {
        cut_end(bulk.a, end.a, true);
        cut_end(bulk.b, end.b, op->transpose_b);
        bulk.accumulate = true; // the end comes first, so that the large sum is rounded only once
    } else {
        return multiply(gpu, *op);
    }
    multiply(gpu, end);
    multiply(gpu, bulk);
}
