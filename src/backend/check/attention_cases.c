#include "backend/check/cases.h"

#include <math.h>

enum { MAX_SENTENCES = 6 };

// Lengths of queries and of keys, by sentence. Their count is odd, so each meets every option.
static const struct {
    int n_sentences;
    int32_t queries[MAX_SENTENCES], keys[MAX_SENTENCES];
} batches[] = {
    {4, {7, 1, 33, 16}, {7, 1, 33, 16}}, {6, {5, 0, 24, 0, 17, 3}, {9, 4, 1, 0, 40, 65}}, {0, {0}, {0}},
    {2, {130, 2}, {130, 300}},           {3, {70, 1, 32}, {20, GEC_MAX_SEQUENCE, 64}},
};

static int head_width(const GecTrial *trial)
{
    return (const int[]){64, 8, 24, 16, 64, 5, GEC_MAX_HEAD_WIDTH}[trial->index % 7];
}

// Leaves rows that belong to no sentence, and puts the last sentence first.
static GecSpan *lay_out(GecTrial *trial, const int32_t *lengths, int count, int *n_rows, int *longest)
{
    GecSpan spans[MAX_SENTENCES];
    for (int i = 0; i < count; i++) {
        int sentence = (i + count - 1) % count;
        spans[sentence] = (GecSpan){*n_rows, lengths[sentence]};
        *n_rows += lengths[sentence] + i % 2;
        *longest = GEC_MAX(*longest, lengths[sentence]);
    }
    return gec_trial_struct(trial, spans, count * sizeof *spans);
}

// In every third case.
static GecPositionBias position_bias(GecTrial *trial, int n_heads)
{
    enum { N_BUCKETS = 7, REACH = 20 };
    if (trial->index % 3 != 2)
        return (GecPositionBias){0};
    return (GecPositionBias){GEC_MATRIX(trial, "table", N_BUCKETS, n_heads, .is_f32 = true),
                             gec_trial_ids(trial, "buckets", 2 * REACH + 1, 0, N_BUCKETS), REACH,
                             .is_unscaled = gec_trial_option(trial, 2)};
}

// Of keys and queries, so that scores have the same spread whether they are scaled or not.
static float key_spread(const GecPositionBias *bias, int width_per_head)
{
    return bias->is_unscaled ? powf((float)width_per_head, -0.25f) : 1;
}

static GecAttention attention_arguments(GecTrial *trial, int width_per_head)
{
    int batch = trial->index % GEC_COUNT(batches), n_queries = 0, n_keys = 0;
    GecAttention op = {.n_sentences = batches[batch].n_sentences, .causal = gec_trial_option(trial, 0)};
    op.n_heads = batch < 3 ? GEC_PICK(trial, 1, 3, 4) : 2;
    op.dropout = gec_trial_dropout(trial, gec_trial_option(trial, 1));
    op.queries = lay_out(trial, batches[batch].queries, op.n_sentences, &n_queries, &op.max_queries);
    op.keys = lay_out(trial, batches[batch].keys, op.n_sentences, &n_keys, &op.max_keys);
    int width = op.n_heads * width_per_head;
    op.bias = position_bias(trial, op.n_heads);
    float spread = key_spread(&op.bias, width_per_head);
    op.q = GEC_MATRIX(trial, "q", n_queries, width, .spread = 1.5f * spread);
    op.k = GEC_MATRIX(trial, "k", n_keys, width, .spread = spread);
    op.v = GEC_MATRIX(trial, "v", n_keys, width);
    op.out = GEC_MATRIX(trial, "out", n_queries, width, .is_output = true);
    return op;
}

void gec_case_attention(GecTrial *trial)
{
    GecAttention op = attention_arguments(trial, head_width(trial));
    GEC_TRY_OP(trial, attention, &op);
}

static void attend_both_ways(GecTrial *trial, int width_per_head)
{
    GecAttentionBackward op = {.forward = attention_arguments(trial, width_per_head)};
    int n_queries = op.forward.q.n_rows, n_keys = op.forward.k.n_rows, width = op.forward.q.n_cols;
    op.d_out = GEC_MATRIX(trial, "d_out", n_queries, width);
    float unit = 1 / key_spread(&op.forward.bias, width_per_head); // smaller keys have larger gradients
    op.d_q = GEC_MATRIX(trial, "d_q", n_queries, width, .is_output = true, .unit = unit);
    op.d_k = GEC_MATRIX(trial, "d_k", n_keys, width, .is_output = true, .unit = unit);
    op.d_v = GEC_MATRIX(trial, "d_v", n_keys, width, .is_output = true);
    GecMatrix table = op.forward.bias.table;
    if (table.data)
        op.d_table = GEC_MATRIX(trial, "d_table", table.n_rows, table.n_cols, .is_f32 = true,
                                .is_dense = true, .unit = 10);
    GEC_TRY_OP(trial, attention, &op.forward);
    GEC_TRY_OP(trial, attention_backward, &op);
}

void gec_case_attention_backward(GecTrial *trial)
{
    attend_both_ways(trial, head_width(trial));
}

void gec_case_tensor_attention(GecTrial *trial)
{
    trial->row_gap = trial->row_gap ? 8 : 0;
    attend_both_ways(trial, 64);
}

void gec_case_path_attention(GecTrial *trial)
{
    enum { N_NODES = 90, N_SLOTS = GEC_MAX_SEQUENCE + 50 };
    int n_rows = gec_case_rows(trial);
    GecPathAttention op = {.n_heads = GEC_PICK(trial, 1, 3, 4)};
    GecSpan *paths = gec_trial_alloc(trial, n_rows, sizeof *paths);
    for (int i = 0; paths && i < n_rows; i++) {
        paths[i].start = gec_draw_below(&trial->random, 50);
        paths[i].length = i == 8 ? GEC_MAX_SEQUENCE : GEC_PICK(trial, 1, 2, 7, 16, 33, 100);
        op.max_keys = GEC_MAX(op.max_keys, paths[i].length);
    }
    op.paths = gec_trial_struct(trial, paths, n_rows * sizeof *paths);
    op.slots = gec_trial_ids(trial, "slots", N_SLOTS, 0, N_NODES);
    int width = op.n_heads * head_width(trial);
    op.bias = position_bias(trial, op.n_heads);
    float spread = key_spread(&op.bias, head_width(trial));
    op.q = GEC_MATRIX(trial, "q", n_rows, width, .spread = 1.5f * spread);
    op.k = GEC_MATRIX(trial, "k", N_NODES, width, .spread = spread);
    op.v = GEC_MATRIX(trial, "v", N_NODES, width);
    op.out = GEC_MATRIX(trial, "out", n_rows, width, .is_output = true);
    GEC_TRY_OP(trial, path_attention, &op);
}
