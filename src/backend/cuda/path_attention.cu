// Attention over a prefix tree, for decoding. Each block is one warp, with one head (y) of one query (x).
#include "backend/cuda/kernel.cuh"

constexpr int N_QUERY_CHUNKS = GEC_MAX_HEAD_WIDTH / CHUNK;

// Shared memory holds the query, then a weight per key. Lanes share out the keys, and then the columns.
static __global__ void path_attention_kernel(GecPathAttention op)
{
    Chunk *query = shared<Chunk>();
    float *weights = reinterpret_cast<float *>(query + N_QUERY_CHUNKS);
    int row = blockIdx.x, lane = threadIdx.x, width = op.q.n_cols / op.n_heads, n_keys = op.paths[row].length;
    const int32_t *slots = op.slots + op.paths[row].start;
    auto head_of = [&](const GecMatrix &x) { return gec_matrix_cols(x, blockIdx.y * width, width); };

    if (lane * CHUNK < width)
        query[lane] = load_chunk(head_of(op.q), row, lane * CHUNK);
    __syncwarp();

    float top = -INFINITY, total = 0, scale = op.bias.is_unscaled ? 1 : 1 / sqrtf(width);
    for (int key = lane; key < n_keys; key += WARP) {
        float score = 0;
        for (int col = 0; col < width; col += CHUNK)
            score += dot(query[col / CHUNK], load_chunk(head_of(op.k), slots[key], col));
        weights[key] = score * scale + gec_position_bias(&op.bias, blockIdx.y, n_keys - 1, key);
        top = fmaxf(top, weights[key]);
    }
    top = reduce_lanes(top, Max());
    for (int key = lane; key < n_keys; key += WARP) {
        weights[key] = expf(weights[key] - top);
        total += weights[key];
    }
    total = reduce_lanes(total, Sum());
    __syncwarp(); // a shuffle does not order memory

    for (int col = lane; col < width; col += WARP) {
        float sum = 0;
        for (int key = 0; key < n_keys; key++)
            sum += weights[key] * load(head_of(op.v), slots[key], col);
        store(head_of(op.out), row, col, n_keys > 0 ? sum / total : 0);
    }
}

void path_attention(GecDevice *device, const GecPathAttention *op)
{
    size_t shared_bytes = N_QUERY_CHUNKS * sizeof(Chunk) + op->max_keys * sizeof(float);
    launch(enter(device), {"path_attention", Grid(op->q.n_rows, op->n_heads), WARP, shared_bytes},
           path_attention_kernel, *op);
}
