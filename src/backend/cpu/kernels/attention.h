// Attention: small products for each head of each sentence, with the weights kept in the thread's scratch.
#pragma once

#include "backend/cpu/kernels/matmul.h"
#include "backend/cpu/kernels/rows.h"

enum {
    QUERY_BLOCK = 16 * TILE_ROWS,
    WEIGHTS_FLOATS = QUERY_BLOCK * GEC_MAX_SEQUENCE,
    ATTENTION_COST = 8, // of a pair of a query and a key
};
_Static_assert(MATMUL_SCRATCH_FLOATS + 2 * WEIGHTS_FLOATS <= GEC_CPU_SCRATCH_FLOATS, "scratch is too small");

// A block of one head's queries, and its sentence's keys.
typedef struct {
    const GecAttention *op;
    int head, width;
    GecSpan queries, keys;
    int first_place; // of the block in its sentence
} Head;

static Head find_head(const GecAttention *op, int item)
{
    int sentence = item / op->n_heads;
    return (Head){op,
                  item % op->n_heads,
                  op->q.n_cols / op->n_heads,
                  {op->queries[sentence].start, 0},
                  op->keys[sentence],
                  0};
}

static bool next_queries(Head *head, int item)
{
    head->first_place += head->queries.length;
    head->queries.start += head->queries.length;
    int n_left = head->op->queries[item / head->op->n_heads].length - head->first_place;
    head->queries.length = GEC_MIN(n_left, QUERY_BLOCK);
    return n_left > 0;
}

static GecMatrix head_rows(const Head *head, GecMatrix matrix, GecSpan span)
{
    return block_of(matrix, span.start, span.length, head->head * head->width, head->width);
}

// [queries, keys], with rows padded to whole vectors.
static GecMatrix scratch_weights(const Head *head, GecWorkPart part, int which)
{
    return (GecMatrix){part.scratch + MATMUL_SCRATCH_FLOATS + which * WEIGHTS_FLOATS, head->queries.length,
                       head->keys.length, round_up(head->keys.length, LANES), GEC_F32};
}

// Turns the first `n_seen` scores into weights that are not yet normalised, and the rest of the padded row
// into zeros. Returns what normalises them.
INLINE float weigh_scores(float *scores, int n_seen, int n_padded, float largest, float scale)
{
    Vec total = {0};
    for (int j = 0; j < n_padded; j += LANES) {
        Vec weight = fill_past(exponential((load(scores + j, LANES) - largest) * scale), n_seen - j, 0);
        store(scores + j, weight, LANES);
        total += weight;
    }
    return 1 / sum_lanes(total);
}

INLINE float score_scale(const GecPositionBias *bias, int width)
{
    return bias->is_unscaled ? 1 : 1 / sqrtf(width);
}

// The scores are yet to be multiplied by `scale`.
INLINE void add_position_bias(const GecPositionBias *bias, int head, int query, float *scores, int n_keys,
                              float scale)
{
    for (int key = 0; bias->table.data && key < n_keys; key++)
        scores[key] += gec_position_bias(bias, head, query, key) / scale;
}

INLINE int count_seen(const Head *head, int query)
{
    return head->op->causal ? GEC_MIN(head->first_place + query + 1, head->keys.length) : head->keys.length;
}

// A head's rows are short and far apart, which hides them from the processor's own prefetching.
INLINE void prefetch_next_head(const Head *head, GecMatrix matrix, GecSpan span, int place)
{
    if (place >= span.length)
        return;
    bool is_last = head->head + 1 == head->op->n_heads; // then guess that the next sentence follows
    const float *row = is_last ? row_of(matrix, span.start + span.length + place)
                               : row_of(matrix, span.start + place) + (head->head + 1) * head->width;
    for (int j = 0; j < head->width; j += LINE_BYTES / sizeof(float))
        __builtin_prefetch(row + j, 0, 2);
}

// Each pass is a loop of its own over the queries: rows are short, and the processor overlaps them this way.
static void weigh_queries(const Head *head, GecMatrix scores, float normalisers[QUERY_BLOCK])
{
    float largest[QUERY_BLOCK], scale = score_scale(&head->op->bias, head->width);
    for (int i = 0; i < scores.n_rows; i++) {
        add_position_bias(&head->op->bias, head->head, head->first_place + i, row_of(scores, i),
                          count_seen(head, i), scale);
        largest[i] = largest_of(row_of(scores, i), count_seen(head, i));
        prefetch_next_head(head, head->op->q, head->queries, i);
    }
    for (int i = 0; i < scores.n_rows; i++) {
        normalisers[i] =
            weigh_scores(row_of(scores, i), count_seen(head, i), scores.row_stride, largest[i], scale);
        for (int key = i; key < head->keys.length; key += scores.n_rows) {
            prefetch_next_head(head, head->op->k, head->keys, key);
            prefetch_next_head(head, head->op->v, head->keys, key);
        }
    }
}

INLINE Vec weight_factors(const Head *head, Dropper dropper, int query, int key)
{
    uint32_t row = (uint32_t)(head->queries.start + query) * head->op->n_heads + head->head;
    return drop_factors(dropper, row, GEC_MAX_SEQUENCE, key);
}

// Each query's row of one matrix against each key's row of another.
static void match_keys(const Head *head, GecMatrix by_query, GecMatrix by_key, GecMatrix out,
                       GecWorkPart part)
{
    multiply(&(GecMatmul){.a = head_rows(head, by_query, head->queries),
                          .b = head_rows(head, by_key, head->keys),
                          .transpose_b = true,
                          .out = out},
             part);
}

static void mix_keys(const Head *head, GecMatrix weights, GecMatrix by_key, GecMatrix out, GecWorkPart part)
{
    multiply(&(GecMatmul){.a = weights,
                          .b = head_rows(head, by_key, head->keys),
                          .out = head_rows(head, out, head->queries)},
             part);
}

static void mix_queries(const Head *head, GecMatrix weights, GecMatrix by_query, GecMatrix out,
                        GecWorkPart part)
{
    multiply(&(GecMatmul){.a = weights,
                          .transpose_a = true,
                          .b = head_rows(head, by_query, head->queries),
                          .out = head_rows(head, out, head->keys),
                          .accumulate = head->first_place > 0},
             part);
}

static void attention_part(const void *job, GecWorkPart part)
{
    const GecAttention *op = job;
    Dropper dropper = make_dropper(op->dropout, 1);
    for (int item = part.first; item < part.end; item++)
        for (Head head = find_head(op, item); next_queries(&head, item);) {
            GecMatrix weights = scratch_weights(&head, part, 0);
            match_keys(&head, op->q, op->k, weights, part);
            float normalisers[QUERY_BLOCK];
            weigh_queries(&head, weights, normalisers);
            for (int i = 0; i < weights.n_rows; i++) {
                float normaliser = normalisers[i], *row = row_of(weights, i);
                prefetch_next_head(&head, op->out, head.queries, i);
                for (int j = 0; j < weights.n_cols; j += LANES)
                    store(row + j, load(row + j, LANES) * normaliser * weight_factors(&head, dropper, i, j),
                          LANES);
            }
            mix_keys(&head, weights, op->v, op->out, part);
        }
}

static size_t head_cost(const GecAttention *op)
{
    return (size_t)op->max_queries * op->max_keys * ATTENTION_COST;
}

static void attention(GecDevice *device, const GecAttention *op)
{
    gec_cpu_run(device, attention_part, op, op->n_sentences * op->n_heads, head_cost(op));
}

// Scores become the weights after dropout, and those weights' gradients become the scores'.
static void softmax_backward(const Head *head, const GecAttentionBackward *op, GecMatrix scores,
                             GecMatrix gradients)
{
    Dropper dropper = make_dropper(op->forward.dropout, 1);
    float normalisers[QUERY_BLOCK], means[QUERY_BLOCK], scale = score_scale(&op->forward.bias, head->width);
    weigh_queries(head, scores, normalisers);
    for (int i = 0; i < scores.n_rows; i++) {
        float *weights = row_of(scores, i), *d = row_of(gradients, i);
        Vec total = {0};
        for (int j = 0; j < scores.n_cols; j += LANES) {
            Vec d_weight =
                fill_past(load(d + j, LANES), scores.n_cols - j, 0) * weight_factors(head, dropper, i, j);
            total = multiply_add(d_weight, load(weights + j, LANES), total);
            store(d + j, d_weight, LANES);
        }
        means[i] = sum_lanes(total) * normalisers[i];
        prefetch_next_head(head, op->d_out, head->queries, i);
        prefetch_next_head(head, op->d_q, head->queries, i);
    }
    for (int i = 0; i < scores.n_rows; i++) {
        float *weights = row_of(scores, i), *d = row_of(gradients, i);
        for (int j = 0; j < scores.n_cols; j += LANES) {
            Vec weight = load(weights + j, LANES) * normalisers[i];
            store(d + j, (load(d + j, LANES) - means[i]) * weight * scale, LANES);
            store(weights + j, weight * weight_factors(head, dropper, i, j), LANES);
        }
        prefetch_next_head(head, op->d_k, head->keys, i);
        prefetch_next_head(head, op->d_v, head->keys, i);
    }
}

static void clear_rows(GecMatrix matrix)
{
    for (int i = 0; i < matrix.n_rows; i++)
        memset(row_of(matrix, i), 0, matrix.n_cols * sizeof(float));
}

// `d_scores` has been multiplied by the scale, and `sums` is [buckets, n_heads].
static void add_to_buckets(const Head *head, GecMatrix d_scores, float *sums)
{
    const GecPositionBias *bias = &head->op->bias;
    float unscale = 1 / score_scale(bias, head->width);
    for (int i = 0; i < d_scores.n_rows; i++)
        for (int key = 0; key < count_seen(head, i); key++)
            sums[gec_position_bucket(bias, head->first_place + i, key) * head->op->n_heads + head->head] +=
                row_of(d_scores, i)[key] * unscale;
}

static void attention_backward_part(const void *job, GecWorkPart part)
{
    const GecAttentionBackward *op = job;
    const GecAttention *forward = &op->forward;
    float *bucket_sums = op->d_table.data ? start_sums(part, op->d_table.n_rows * op->d_table.n_cols) : NULL;
    for (int item = part.first; item < part.end; item++) {
        Head head = find_head(forward, item);
        while (next_queries(&head, item)) {
            GecMatrix weights = scratch_weights(&head, part, 0), d_scores = scratch_weights(&head, part, 1);
            match_keys(&head, forward->q, forward->k, weights, part);
            match_keys(&head, op->d_out, forward->v, d_scores, part);
            softmax_backward(&head, op, weights, d_scores);
            if (bucket_sums)
                add_to_buckets(&head, d_scores, bucket_sums);
            mix_queries(&head, weights, op->d_out, op->d_v, part);
            mix_queries(&head, d_scores, forward->q, op->d_k, part);
            mix_keys(&head, d_scores, forward->k, op->d_q, part);
        }
        if (head.first_place == 0) { // no queries
            clear_rows(head_rows(&head, op->d_k, head.keys));
            clear_rows(head_rows(&head, op->d_v, head.keys));
        }
    }
}

static void attention_backward(GecDevice *device, const GecAttentionBackward *op)
{
    const GecAttention *forward = &op->forward;
    int n_items = forward->n_sentences * forward->n_heads, n_sums = op->d_table.n_rows * op->d_table.n_cols;
    if (!op->d_table.data) {
        gec_cpu_run(device, attention_backward_part, op, n_items, 2 * head_cost(forward));
        return;
    }
    int n_parts = GEC_MIN(gec_cpu_count_parts(n_items, 2 * head_cost(forward)),
                          GEC_CPU_SUMS_FLOATS / round_up(n_sums, LANES));
    if (!n_parts) { // no sentences, or too many sums
        gec_reference_ops.attention_backward(device, op);
        return;
    }
    gec_cpu_run_parts(device, attention_backward_part, op, n_items, n_parts);
    add_rows(sums_of_parts(device, n_parts, n_sums), op->d_table.data);
}
