// What kernels share: matrix access in either type, dropout, and reductions with a fixed order.
#pragma once

#include <cuda_bf16.h>
#include <initializer_list>
#include <math.h>

#include "backend/cuda/gpu.cuh"

#define INLINE __device__ __forceinline__

constexpr int WARP = 32;
constexpr unsigned ALL_LANES = 0xFFFFFFFF;
constexpr int BLOCK = 256; // threads, where a kernel has no reason for another number

// All shared memory is sized at launch, which lets the tests poison it and guard its end.
extern __shared__ float4 shared_memory[];

template <typename T> INLINE T *shared()
{
    return reinterpret_cast<T *>(shared_memory);
}

INLINE size_t thread_in_grid()
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

INLINE size_t element_index(const GecMatrix &matrix, int row, int col)
{
    return (size_t)row * matrix.row_stride + col;
}

INLINE float load(const GecMatrix &matrix, int row, int col)
{
    size_t at = element_index(matrix, row, col);
    return matrix.dtype == GEC_F32 ? static_cast<const float *>(matrix.data)[at]
                                   : __bfloat162float(static_cast<const __nv_bfloat16 *>(matrix.data)[at]);
}

INLINE void store(const GecMatrix &matrix, int row, int col, float value)
{
    size_t at = element_index(matrix, row, col);
    if (matrix.dtype == GEC_F32)
        static_cast<float *>(matrix.data)[at] = value;
    else
        static_cast<__nv_bfloat16 *>(matrix.data)[at] = __float2bfloat16(value);
}

// Neighbouring elements of a row: one 16-byte access in bf16.
constexpr int CHUNK = 8;

struct alignas(16) Chunk {
    float at[CHUNK];
};

// Unrolled, so that a chunk stays in registers.
#define FOR_CHUNK(i) _Pragma("unroll") for (int i = 0; i < CHUNK; i++)

// This thread's chunks of a row that its block shares.
#define FOR_OWN_CHUNKS(col, width)                                                                           \
    for (int col = threadIdx.x * CHUNK; col < (width); col += blockDim.x * CHUNK)

// The chunk's address, or NULL if it is misaligned or runs past the last column.
INLINE void *whole_chunk(const GecMatrix &matrix, int row, int col)
{
    char *address = (char *)matrix.data + element_index(matrix, row, col) * gec_dtype_bytes(matrix.dtype);
    return (uintptr_t)address % 16 == 0 && col + CHUNK <= matrix.n_cols ? address : nullptr;
}

INLINE Chunk widen(uint4 pairs)
{
    auto first = [](unsigned pair) { return __uint_as_float(pair << 16); };
    auto second = [](unsigned pair) { return __uint_as_float(pair & 0xFFFF0000); };
    return {{first(pairs.x), second(pairs.x), first(pairs.y), second(pairs.y), first(pairs.z),
             second(pairs.z), first(pairs.w), second(pairs.w)}};
}

INLINE Chunk widen(const Chunk &chunk)
{
    return chunk;
}

INLINE Chunk load_floats(const void *address)
{
    float4 low = static_cast<const float4 *>(address)[0], high = static_cast<const float4 *>(address)[1];
    return {{low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w}};
}

// Elements past the last column read as zeros.
INLINE Chunk load_chunk(const GecMatrix &matrix, int row, int col)
{
    const void *address = whole_chunk(matrix, row, col);
    if (address)
        return matrix.dtype == GEC_F32 ? load_floats(address) : widen(*static_cast<const uint4 *>(address));
    Chunk chunk;
    FOR_CHUNK (i)
        chunk.at[i] = col + i < matrix.n_cols ? load(matrix, row, col + i) : 0;
    return chunk;
}

INLINE unsigned bf16_pair(float first, float second)
{
    return __bfloat16_as_ushort(__float2bfloat16(first)) |
           (unsigned)__bfloat16_as_ushort(__float2bfloat16(second)) << 16;
}

INLINE uint4 narrow(const Chunk &chunk)
{
    const float *x = chunk.at;
    return {bf16_pair(x[0], x[1]), bf16_pair(x[2], x[3]), bf16_pair(x[4], x[5]), bf16_pair(x[6], x[7])};
}

// Elements past the last column are left out.
INLINE void store_chunk(const GecMatrix &matrix, int row, int col, const Chunk &chunk)
{
    void *address = whole_chunk(matrix, row, col);
    const float *x = chunk.at;
    if (!address) {
        FOR_CHUNK (i)
            if (col + i < matrix.n_cols)
                store(matrix, row, col + i, x[i]);
    } else if (matrix.dtype == GEC_F32) {
        static_cast<float4 *>(address)[0] = {x[0], x[1], x[2], x[3]};
        static_cast<float4 *>(address)[1] = {x[4], x[5], x[6], x[7]};
    } else {
        *static_cast<uint4 *>(address) = narrow(chunk);
    }
}

// A kernel that takes one of these two fetches all that it needs, and only then widens it. What is absent or
// not wanted reads as zeros. This one suits any matrix, but its branches make each load wait for the last.
struct AnyAccess {
    using Fetched = Chunk;

    static INLINE Chunk fetch(const GecMatrix &matrix, int row, int col, bool is_wanted)
    {
        return is_wanted && matrix.data ? load_chunk(matrix, row, col) : Chunk{};
    }

    static INLINE Chunk fetch_f32(const GecMatrix &matrix, int col, bool is_wanted)
    {
        return fetch(matrix, 0, col, is_wanted);
    }

    static INLINE void put(const GecMatrix &matrix, int row, int col, const Chunk &chunk)
    {
        store_chunk(matrix, row, col, chunk);
    }
};

// For matrices that pass `has_whole_chunks`. Its loads are in flight together.
struct WholeAccess {
    using Fetched = uint4;

    static INLINE uint4 *address(const GecMatrix &matrix, int row, int col)
    {
        return reinterpret_cast<uint4 *>((__nv_bfloat16 *)matrix.data + element_index(matrix, row, col));
    }

    static INLINE uint4 fetch(const GecMatrix &matrix, int row, int col, bool is_wanted)
    {
        uint4 pairs = {};
        if (is_wanted && matrix.data)
            pairs = *address(matrix, row, col);
        return pairs;
    }

    static INLINE Chunk fetch_f32(const GecMatrix &matrix, int col, bool is_wanted)
    {
        return is_wanted && matrix.data ? load_floats((const float *)matrix.data + col) : Chunk{};
    }

    static INLINE void put(const GecMatrix &matrix, int row, int col, const Chunk &chunk)
    {
        *address(matrix, row, col) = narrow(chunk);
    }
};

// Of those that are present.
static inline bool has_whole_chunks(std::initializer_list<GecMatrix> matrices, GecDtype dtype = GEC_BF16)
{
    for (const GecMatrix &x : matrices)
        if (x.data && (x.dtype != dtype || x.n_cols % CHUNK != 0 || !has_aligned_rows(x)))
            return false;
    return true;
}

INLINE void add_scaled(Chunk &sum, float scale, const Chunk &term)
{
    FOR_CHUNK (i)
        sum.at[i] += scale * term.at[i];
}

INLINE float dot(const Chunk &a, const Chunk &b)
{
    float sum = 0;
    FOR_CHUNK (i)
        sum += a.at[i] * b.at[i];
    return sum;
}

struct Dropout {
    float rate, scale;
    uint64_t key;

    INLINE explicit Dropout(const GecDropout &dropout)
        : rate(dropout.rate), scale(1 / (1 - dropout.rate)),
          key(dropout.rate > 0 ? gec_random_key(*dropout.step_key, dropout.site) : 0)
    {
    }

    // What the element is multiplied by.
    INLINE float factor(uint32_t index) const
    {
        return rate > 0 && gec_random_uniform(key, index) < rate ? 0 : scale;
    }

    INLINE Chunk apply(Chunk chunk, int row, int col, int n_cols) const
    {
        if (rate > 0)
            FOR_CHUNK (i)
                chunk.at[i] *= factor((uint32_t)row * n_cols + col + i);
        return chunk;
    }
};

struct Sum {
    template <typename T> INLINE T operator()(T a, T b) const
    {
        return a + b;
    }
};

struct Max {
    template <typename T> INLINE T operator()(T a, T b) const
    {
        return a > b ? a : b;
    }
};

// Over each group of `N_LANES` neighbours; all get the result. The whole warp must call it.
template <int N_LANES = WARP, typename T, typename Combine> INLINE T reduce_lanes(T value, Combine combine)
{
    for (int distance = N_LANES / 2; distance > 0; distance /= 2)
        value = combine(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

constexpr int MAX_REDUCED_THREADS = 512;
constexpr size_t REDUCE_BLOCK_BYTES = MAX_REDUCED_THREADS / WARP * sizeof(double);

// Over a block of whole warps, launched with REDUCE_BLOCK_BYTES; all get the result. It is a barrier too.
template <typename T, typename Combine> INLINE T reduce_block(T value, Combine combine)
{
    T *of_warps = shared<T>();
    value = reduce_lanes(value, combine);
    if (threadIdx.x % WARP == 0)
        of_warps[threadIdx.x / WARP] = value;
    __syncthreads();
    value = of_warps[0];
    for (unsigned warp = 1; warp < blockDim.x / WARP; warp++)
        value = combine(value, of_warps[warp]);
    __syncthreads(); // the next reduction writes the same memory
    return value;
}
