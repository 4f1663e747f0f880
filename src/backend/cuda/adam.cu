// Adam with clipping. The gradient's norm goes from kernel to kernel without leaving the device.
#include <algorithm>

#include "backend/cuda/kernel.cuh"

// The same on every card, and so is the order of the sum.
constexpr int MAX_BLOCKS = 2048;
constexpr int MIN_PER_BLOCK = 16 * BLOCK;

struct Clipping {
    double squares[MAX_BLOCKS];
    float factor; // turns the stored gradients into g
    bool is_finite;
};

// N neighbours, in one access.
template <typename T, int N> struct alignas(N * sizeof(T)) Pack {
    T at[N];
};

template <int N, typename T> INLINE Pack<T, N> &pack_at(T *values, size_t index)
{
    return reinterpret_cast<Pack<T, N> *>(values)[index];
}

#define FOR_OWN_PACKS(p, count)                                                                              \
    for (size_t p = thread_in_grid(); p < (count) / N; p += (size_t)gridDim.x * BLOCK)
#define FOR_PACK(i) _Pragma("unroll") for (int i = 0; i < N; i++)

template <int N> static __global__ void sum_squares_kernel(float *gradients, size_t count, Clipping *clipping)
{
    double sum = 0;
    FOR_OWN_PACKS (p, count) {
        Pack<float, N> g = pack_at<N>(gradients, p);
        FOR_PACK (i)
            sum += (double)g.at[i] * g.at[i];
    }
    sum = reduce_block(sum, Sum());
    if (threadIdx.x == 0)
        clipping->squares[blockIdx.x] = sum;
}

// One block.
static __global__ void clip_kernel(GecAdam op, int n_blocks, Clipping *clipping)
{
    double sum = 0;
    for (int block = threadIdx.x; block < n_blocks; block += BLOCK)
        sum += clipping->squares[block];
    sum = reduce_block(sum, Sum());
    if (threadIdx.x != 0)
        return;
    float scale = op.step->gradient_scale, norm = (float)(sqrt(sum) * fabsf(scale));
    clipping->is_finite = isfinite(norm);
    clipping->factor = op.clip_norm > 0 ? scale * fminf(1, op.clip_norm / (norm + 1e-6f)) : scale;
    op.outcome->gradient_norm = norm;
    op.outcome->n_refused += !clipping->is_finite;
}

template <int N> static __global__ void update_kernel(GecAdam op, const Clipping *clipping)
{
    GecAdamStep step = *op.step;
    float factor = clipping->factor;
    bool is_finite = clipping->is_finite;
    FOR_OWN_PACKS (p, op.count) {
        Pack<float, N> weights = pack_at<N>(op.weights, p), gradients = pack_at<N>(op.gradients, p),
                       m = pack_at<N>(op.m, p), v = pack_at<N>(op.v, p);
        Pack<__nv_bfloat16, N> rounded;
        FOR_PACK (i) {
            if (is_finite) {
                float g = gradients.at[i] * factor;
                m.at[i] = op.beta1 * m.at[i] + (1 - op.beta1) * g;
                v.at[i] = op.beta2 * v.at[i] + (1 - op.beta2) * g * g;
                weights.at[i] -=
                    step.decay * weights.at[i] + step.step_size * m.at[i] / (sqrtf(v.at[i]) + op.epsilon);
            }
            rounded.at[i] = __float2bfloat16(weights.at[i]);
        }
        pack_at<N>(op.m, p) = m;
        pack_at<N>(op.v, p) = v;
        pack_at<N>(op.weights, p) = weights;
        pack_at<N>(op.gradients, p) = {};
        if (op.compute_copy)
            pack_at<N>(static_cast<__nv_bfloat16 *>(op.compute_copy), p) = rounded;
    }
}

void adam(GecDevice *device, const GecAdam *op)
{
    Gpu &gpu = enter(device);
    uintptr_t bits = (uintptr_t)op->weights | (uintptr_t)op->gradients | (uintptr_t)op->m | (uintptr_t)op->v |
                     (uintptr_t)op->compute_copy | op->count * sizeof(float);
    bool is_whole = bits % sizeof(float4) == 0;
    int n_blocks = std::min<size_t>(count_parts(op->count, MIN_PER_BLOCK), MAX_BLOCKS);
    auto *clipping = (Clipping *)scratch(gpu, sizeof(Clipping));
    launch(gpu, {"adam", n_blocks, BLOCK, REDUCE_BLOCK_BYTES},
           is_whole ? sum_squares_kernel<4> : sum_squares_kernel<1>, op->gradients, op->count, clipping);
    launch(gpu, {"adam", 1, BLOCK, REDUCE_BLOCK_BYTES}, clip_kernel, *op, n_blocks, clipping);
    launch(gpu, {"adam", n_blocks, BLOCK}, is_whole ? update_kernel<4> : update_kernel<1>, *op, clipping);
}
