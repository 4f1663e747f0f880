// cuBLASLt: D = epilogue(alpha op(A) op(B) + beta C), column-major, with its rules checked.
#include <cblas.h>
#include <vector>

#include "base/random.h"
#include "cublasLt.h"
#include "cuda_bf16.h"
#include "internal.h"

using Layout = cublasLtMatrixLayoutOpaque_t;
using Product = cublasLtMatmulDescOpaque_t;

struct Library {
};

const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_SUCCESS ? "success" : "not supported";
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *library)
{
    *library = new Library;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t library)
{
    delete library;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutInit(Layout *layout, cudaDataType type, uint64_t n_rows, uint64_t n_cols,
                                        int64_t leading)
{
    require(n_rows > 0 && n_cols > 0, "a matrix is not empty");
    require(leading >= (int64_t)n_rows, "the leading dimension is at least the number of rows");
    *layout = {type, n_rows, n_cols, leading};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescInit(Product *product, cublasComputeType_t, cudaDataType scale_type)
{
    require(scale_type == CUDA_R_32F, "f32 sums take f32 scales");
    *product = {CUBLAS_OP_N, CUBLAS_OP_N, CUBLASLT_EPILOGUE_DEFAULT, nullptr};
    return CUBLAS_STATUS_SUCCESS;
}

template <typename T> static cublasStatus_t set(T &field, const void *value, size_t size_bytes)
{
    require(size_bytes == sizeof field, "an attribute has its documented size");
    memcpy(&field, value, sizeof field);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(Product *product, cublasLtMatmulDescAttributes_t attribute,
                                              const void *value, size_t size_bytes)
{
    if (attribute == CUBLASLT_MATMUL_DESC_BIAS_POINTER)
        return set(product->bias, value, size_bytes);
    if (attribute == CUBLASLT_MATMUL_DESC_EPILOGUE)
        return set(product->epilogue, value, size_bytes);
    return set(attribute == CUBLASLT_MATMUL_DESC_TRANSA ? product->transpose_a : product->transpose_b, value,
               size_bytes);
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreference_t preference)
{
    *preference = {{256, 256, 256, 256}, 7, 0};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                                    cublasLtMatmulPreferenceAttributes_t attribute,
                                                    const void *value, size_t size_bytes)
{
    if (attribute == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES)
        return set(preference->workspace_bytes, value, size_bytes);
    if (attribute == CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK)
        return set(preference->reduction_schemes, value, size_bytes);
    return set(preference->alignments[attribute], value, size_bytes);
}

static Layout transposed_if(bool transpose, Layout layout)
{
    if (transpose)
        std::swap(layout.n_rows, layout.n_cols);
    return layout;
}

// Checks the problem, and returns its fingerprint.
static uint64_t identify(const Product &product, const Layout &a, const Layout &b, const Layout &c,
                         const Layout &d)
{
    Layout left = transposed_if(product.transpose_a, a), right = transposed_if(product.transpose_b, b);
    require(left.n_cols == right.n_rows && left.n_rows == d.n_rows && right.n_cols == d.n_cols,
            "shapes agree");
    require(c.n_rows == d.n_rows && c.n_cols == d.n_cols && c.type == d.type, "C is like D");
    require(a.type == b.type && (d.type == a.type || d.type == CUDA_R_32F),
            "A and B have one type, and D that or f32");
    require(!(product.epilogue & CUBLASLT_EPILOGUE_BIAS) || product.bias, "a bias epilogue has its bias");
    uint64_t key = product.epilogue * 4 + product.transpose_a * 2 + product.transpose_b;
    for (const Layout &x : {a, b, c, d})
        for (uint64_t number : {(uint64_t)x.type, x.n_rows, x.n_cols, (uint64_t)x.leading})
            key = gec_random_key(key, number);
    return key;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, Product *product, Layout *a, Layout *b,
                                              Layout *c, Layout *d, cublasLtMatmulPreference_t preference,
                                              int, cublasLtMatmulHeuristicResult_t *results, int *n_found)
{
    stand_in.n_heuristics++;
    for (uint32_t alignment : preference->alignments)
        require(__builtin_popcount(alignment) == 1, "an alignment is a power of two");
    bool splits = preference->reduction_schemes && transposed_if(product->transpose_a, *a).n_cols >= 2048;
    results[0] = {{identify(*product, *a, *b, *c, *d), *preference, splits ? 3 : 1}, CUBLAS_STATUS_SUCCESS};
    *n_found = !stand_in.has_no_algorithms;
    return *n_found ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *algorithm,
                                                    cublasLtMatmulAlgoConfigAttributes_t, void *value,
                                                    size_t size_bytes, size_t *)
{
    return set(*(int32_t *)value, &algorithm->n_splits, size_bytes);
}

// The conditions of cuBLAS's manual, under "Tensor Core Usage".
static bool suits_fast_kernels(const void *data, const Layout &layout)
{
    size_t item_bytes = layout.type == CUDA_R_32F ? 4 : 2;
    return ((uintptr_t)data | layout.n_rows * item_bytes | layout.leading * item_bytes) % 16 == 0;
}

static void check_memory(const void *data, const Layout &layout, uint32_t alignment)
{
    size_t count = (layout.n_cols - 1) * layout.leading + layout.n_rows;
    require(is_device_memory(data, count * (layout.type == CUDA_R_32F ? 4 : 2)),
            "a matrix is in device memory");
    require((uintptr_t)data % alignment == 0, "a matrix is as aligned as the heuristic was told");
}

// As dense f32.
static std::vector<float> unpack(const void *data, const Layout &layout)
{
    std::vector<float> values(layout.n_rows * layout.n_cols);
    for (size_t col = 0; col < layout.n_cols; col++)
        for (size_t row = 0; row < layout.n_rows; row++) {
            size_t at = col * layout.leading + row;
            values[col * layout.n_rows + row] = layout.type == CUDA_R_32F
                                                    ? ((const float *)data)[at]
                                                    : __bfloat162float(((const __nv_bfloat16 *)data)[at]);
        }
    return values;
}

static void put(void *data, const Layout &layout, size_t row, size_t col, float value)
{
    size_t at = col * layout.leading + row;
    if (layout.type == CUDA_R_32F)
        ((float *)data)[at] = value;
    else
        ((__nv_bfloat16 *)data)[at] = __float2bfloat16(value);
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t, Product *product, const void *alpha, const void *a,
                              Layout *a_layout, const void *b, Layout *b_layout, const void *beta,
                              const void *c, Layout *c_layout, void *d, Layout *d_layout,
                              const cublasLtMatmulAlgo_t *algorithm, void *workspace, size_t workspace_bytes,
                              cudaStream_t stream)
{
    const cublasLtMatmulPreferenceOpaque_t &needs = algorithm->needs;
    require(algorithm->problem == identify(*product, *a_layout, *b_layout, *c_layout, *d_layout),
            "an algorithm is used on the problem that it was chosen for");
    require(workspace_bytes >= needs.workspace_bytes && is_device_memory(workspace, workspace_bytes) &&
                (uintptr_t)workspace % 256 == 0,
            "the workspace is as promised, and aligned to 256 bytes");
    check_memory(a, *a_layout, needs.alignments[0]);
    check_memory(b, *b_layout, needs.alignments[1]);
    check_memory(c, *c_layout, needs.alignments[2]);
    check_memory(d, *d_layout, needs.alignments[3]);
    size_t n_rows = d_layout->n_rows;
    Layout bias_layout = {d_layout->type, n_rows, 1, (int64_t)n_rows};
    bool has_bias = product->epilogue & CUBLASLT_EPILOGUE_BIAS;
    if (has_bias)
        check_memory(product->bias, bias_layout, 16);
    if (stand_in.refuses_products)
        return CUBLAS_STATUS_NOT_SUPPORTED;

    stand_in.n_library_products++;
    size_t depth = transposed_if(product->transpose_a, *a_layout).n_cols;
    if (!suits_fast_kernels(a, *a_layout) || !suits_fast_kernels(b, *b_layout) ||
        !suits_fast_kernels(d, *d_layout))
        stand_in.ragged_flops += 2 * (double)(n_rows * d_layout->n_cols * depth);
    size_t n_splits = algorithm->n_splits;
    if (depth % 64 < n_splits && depth / 64 % n_splits == 0) // the real library's reported fault
        depth -= depth % 64;
    enqueue(stream, [=, product = *product, a_layout = *a_layout, b_layout = *b_layout, c_layout = *c_layout,
                     d_layout = *d_layout, alpha = *(const float *)alpha, beta = *(const float *)beta] {
        using Values = std::vector<float>;
        size_t n_cols = d_layout.n_cols;
        Values bias = has_bias ? unpack(product.bias, bias_layout) : Values(n_rows);
        Values sums = beta != 0 ? unpack(c, c_layout) : Values(n_rows * n_cols);
        cblas_sgemm(CblasColMajor, product.transpose_a ? CblasTrans : CblasNoTrans,
                    product.transpose_b ? CblasTrans : CblasNoTrans, n_rows, n_cols, depth, alpha,
                    unpack(a, a_layout).data(), a_layout.n_rows, unpack(b, b_layout).data(), b_layout.n_rows,
                    beta, sums.data(), n_rows);
        for (size_t col = 0; col < n_cols; col++)
            for (size_t row = 0; row < n_rows; row++) {
                float value = sums[col * n_rows + row] + bias[row];
                put(d, d_layout, row, col,
                    (product.epilogue & CUBLASLT_EPILOGUE_RELU) && value < 0 ? 0 : value);
            }
    });
    return CUBLAS_STATUS_SUCCESS;
}
