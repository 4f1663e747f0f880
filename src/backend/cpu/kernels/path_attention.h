// Attention along a path of the prefix tree. Each key's row is read whole, for all heads at once, since
// fetching the rows takes longer than the arithmetic.
#pragma once

#include "backend/cpu/kernels/attention.h"

enum { HEAD_GROUP = 16, KEYS_AHEAD = 2, MIX_VECTORS = 4 };

// Some of one query's heads.
typedef struct {
    const float *query;
    GecMatrix k, v; // those heads' columns
    float *out;
    const int32_t *slots;
    int n_keys;
    GecMatrix weights; // [heads, padded keys]
    const GecPositionBias *bias;
    int first_head;
} Path;

INLINE void score_path(const Path *path, int width)
{
    for (int key = 0; key < path->n_keys; key++) {
        const float *k = row_of(path->k, path->slots[key]), *v = row_of(path->v, path->slots[key]);
        const float *later_k = row_of(path->k, path->slots[GEC_MIN(key + KEYS_AHEAD, path->n_keys - 1)]);
        for (int head = 0, col = 0; head < path->weights.n_rows; head++, col += width) {
            Vec products = {0};
#pragma GCC unroll 4
            for (int j = 0; j < width; j += LANES) {
                products = multiply_add(load(path->query + col + j, width - j), load(k + col + j, width - j),
                                        products);
                if (j * sizeof(float) % LINE_BYTES == 0) {
                    __builtin_prefetch(later_k + col + j, 0, 2);
                    __builtin_prefetch(v + col + j, 0, 2);
                }
            }
            row_of(path->weights, head)[key] = sum_lanes(products);
        }
    }
}

INLINE void mix_path(const Path *path, int head, int width, float normaliser)
{
    const float *weights = row_of(path->weights, head);
    for (int first = 0; first < width; first += MIX_VECTORS * LANES) {
        Vec sums[MIX_VECTORS] = {0};
        int col = head * width + first, n_left = width - first;
        for (int key = 0; key < path->n_keys; key++) {
            const float *v = row_of(path->v, path->slots[key]) + col;
            UNROLLED
            for (int i = 0; i < MIX_VECTORS; i++)
                if (i * LANES < n_left)
                    sums[i] =
                        multiply_add(splat(weights[key]), load(v + i * LANES, n_left - i * LANES), sums[i]);
        }
        UNROLLED
        for (int i = 0; i < MIX_VECTORS; i++)
            if (i * LANES < n_left)
                store(path->out + col + i * LANES, sums[i] * normaliser, n_left - i * LANES);
    }
}

INLINE void attend_along_path(const Path *path, int width)
{
    GecMatrix weights = path->weights;
    float normalisers[HEAD_GROUP], scale = score_scale(path->bias, width);
    score_path(path, width);
    for (int head = 0; head < weights.n_rows; head++) {
        float *scores = row_of(weights, head);
        add_position_bias(path->bias, path->first_head + head, path->n_keys - 1, scores, path->n_keys, scale);
        normalisers[head] =
            weigh_scores(scores, path->n_keys, weights.n_cols, largest_of(scores, path->n_keys), scale);
    }
    for (int head = 0; head < weights.n_rows; head++)
        mix_path(path, head, width, normalisers[head]);
}

static void path_attention_part(const void *job, GecWorkPart part)
{
    enum { USUAL_WIDTH = 64 };
    const GecPathAttention *op = job;
    int width = op->q.n_cols / op->n_heads;
    for (int row = part.first; row < part.end; row++)
        for (int head = 0; head < op->n_heads; head += HEAD_GROUP) {
            int n_heads = GEC_MIN(HEAD_GROUP, op->n_heads - head), col = head * width,
                n_keys = op->paths[row].length;
            const Path path = {.query = row_of(op->q, row) + col,
                               .k = gec_matrix_cols(op->k, col, n_heads * width),
                               .v = gec_matrix_cols(op->v, col, n_heads * width),
                               .out = row_of(op->out, row) + col,
                               .slots = op->slots + op->paths[row].start,
                               .n_keys = n_keys,
                               .bias = &op->bias,
                               .first_head = head,
                               .weights =
                                   gec_matrix(part.scratch, n_heads, round_up(n_keys, LANES), GEC_F32)};
            if (width == USUAL_WIDTH)
                attend_along_path(&path, USUAL_WIDTH);
            else
                attend_along_path(&path, width);
        }
}

static void path_attention(GecDevice *device, const GecPathAttention *op)
{
    gec_cpu_run(device, path_attention_part, op, op->q.n_rows, (size_t)op->max_keys * op->q.n_cols);
}
