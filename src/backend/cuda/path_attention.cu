// Attention over a prefix tree, for decoding. Each block is one warp, with one head (y) of one query (x).
#include <float.h>

#include "backend/cuda/kernel.cuh"

// A softmax's weighted sum, over the keys so far.
struct Mixture {
    float top, total; // the largest score, and the sum of the weights relative to it
    Chunk sum;

    INLINE void add(const Mixture &other)
    {
        float larger = fmaxf(top, other.top), own = expf(top - larger), theirs = expf(other.top - larger);
        top = larger;
        total = own * total + theirs * other.total;
        FOR_CHUNK (i)
            sum.at[i] = own * sum.at[i] + theirs * other.sum.at[i];
    }

    INLINE Mixture of_lane(int distance) const
    {
        Mixture other = {
            __shfl_xor_sync(ALL_LANES, top, distance), __shfl_xor_sync(ALL_LANES, total, distance), {}};
        FOR_CHUNK (i)
            other.sum.at[i] = __shfl_xor_sync(ALL_LANES, sum.at[i], distance);
        return other;
    }
};

// Each group of N_LANES takes its share of the keys, with a chunk of the head for each lane.
template <typename Access, int N_LANES, int N_AT_ONCE>
static __global__ void path_attention_kernel(GecPathAttention op)
{
    constexpr int N_GROUPS = WARP / N_LANES;
    int row = blockIdx.x, width = op.q.n_cols / op.n_heads, n_keys = op.paths[row].length;
    int group = threadIdx.x / N_LANES, col = threadIdx.x % N_LANES * CHUNK;
    const int32_t *slots = op.slots + op.paths[row].start;
    auto head_of = [&](const GecMatrix &x) { return gec_matrix_cols(x, blockIdx.y * width, width); };
    auto query = Access::fetch(head_of(op.q), row, col, col < width);
    float scale = op.bias.is_unscaled ? 1 : 1 / sqrtf(width);

    Mixture mixture = {-FLT_MAX, 0, {}};
    for (int first = 0; first < n_keys; first += N_AT_ONCE * N_GROUPS) {
        int at[N_AT_ONCE];
        typename Access::Fetched keys[N_AT_ONCE], values[N_AT_ONCE];
#pragma unroll
        for (int n = 0; n < N_AT_ONCE; n++)
            at[n] = slots[min(first + n * N_GROUPS + group, n_keys - 1)];
#pragma unroll
        for (int n = 0; n < N_AT_ONCE; n++) {
            keys[n] = Access::fetch(head_of(op.k), at[n], col, col < width);
            values[n] = Access::fetch(head_of(op.v), at[n], col, col < width);
        }
#pragma unroll
        for (int n = 0; n < N_AT_ONCE; n++) {
            int key = first + n * N_GROUPS + group;
            float score = scale * reduce_lanes<N_LANES>(dot(widen(query), widen(keys[n])), Sum());
            if (key < n_keys)
                mixture.add(
                    {score + gec_position_bias(&op.bias, blockIdx.y, n_keys - 1, key), 1, widen(values[n])});
        }
    }
    for (int distance = N_LANES; distance < WARP; distance *= 2)
        mixture.add(mixture.of_lane(distance));
    Chunk out = {};
    add_scaled(out, n_keys > 0 ? 1 / mixture.total : 0, mixture.sum);
    if (group == 0 && col < width)
        Access::put(head_of(op.out), row, col, out);
}

void path_attention(GecDevice *device, const GecPathAttention *op)
{
    constexpr int USUAL_WIDTH = 64;
    bool is_usual =
        op->q.n_cols == USUAL_WIDTH * op->n_heads && has_whole_chunks({op->q, op->k, op->v, op->out});
    launch(enter(device), {"path_attention", Grid(op->q.n_rows, op->n_heads), WARP},
           is_usual ? path_attention_kernel<WholeAccess, USUAL_WIDTH / CHUNK, 4>
                    : path_attention_kernel<AnyAccess, GEC_MAX_HEAD_WIDTH / CHUNK, 1>,
           *op);
}
