#include "nn/attention.h"

#include <math.h>

// The two are one tensor in self-attention. Either way queries are the first columns, values the last.
typedef struct {
    GecTensor *queries, *keys_values;
    GecAttention forward;
    GecMatrix d_table;
} AttentionStep;

static GecLinear declare(GecWeights *weights, GecName scope, GecHeads heads, int n_in, int n_out,
                         float deviation)
{
    return (heads.is_t5 ? gec_linear_declare_unbiased : gec_linear_declare)(weights, scope, n_in, n_out,
                                                                            deviation);
}

// Each stacked projection starts as it would alone. When q, k and v are all square, fairseq draws them
// as one [3 * width, width] matrix.
static GecLinear declare_projection(GecWeights *weights, GecName scope, GecHeads heads, int n_in,
                                    int n_stacked, bool all_square)
{
    GecLinear linear = declare(weights, scope, heads, n_in, n_stacked * heads.width, 0);
    if (linear.weight)
        linear.weight->init.scale = sqrtf(6.0f / (float)(n_in + (all_square ? 3 : 1) * heads.width));
    return linear;
}

GecSelfAttention gec_self_attention_declare(GecWeights *weights, GecName scope, int width, GecHeads heads,
                                            float deviation)
{
    GecSelfAttention layer = {.heads = heads};
    layer.query_key_value = declare(weights, gec_name("%s.query_key_value", scope.text), heads, width,
                                    3 * heads.width, deviation);
    layer.out = declare(weights, gec_name("%s.out", scope.text), heads, heads.width, width, deviation);
    return layer;
}

GecCrossAttention gec_cross_attention_declare(GecWeights *weights, GecName scope, int width, GecHeads heads,
                                              int memory_width)
{
    bool all_square = memory_width == width;
    GecCrossAttention layer = {.heads = heads};
    layer.query = declare_projection(weights, gec_name("%s.query", scope.text), heads, width, 1, all_square);
    layer.key_value =
        declare_projection(weights, gec_name("%s.key_value", scope.text), heads, memory_width, 2, all_square);
    layer.out = declare(weights, gec_name("%s.out", scope.text), heads, heads.width, width, 0);
    return layer;
}

static GecPositionBias bias_of(GecHeads heads, GecRelativePositions positions)
{
    return (GecPositionBias){positions.table ? positions.table->master : (GecMatrix){0}, positions.buckets,
                             positions.reach, heads.is_t5};
}

static GecMatrix keys_of(GecMatrix keys_values, int width)
{
    return gec_matrix_cols(keys_values, keys_values.n_cols - 2 * width, width);
}

static GecMatrix values_of(GecMatrix keys_values, int width)
{
    return gec_matrix_cols(keys_values, keys_values.n_cols - width, width);
}

static void attend_backward(GecTape *tape, GecTensor *out, const void *context)
{
    const AttentionStep *step = context;
    int width = out->value.n_cols;
    bool accumulate; // never: nothing else reads a projection
    GecMatrix d_queries = gec_tensor_gradient(tape, step->queries, &accumulate);
    GecMatrix d_keys_values = gec_tensor_gradient(tape, step->keys_values, &accumulate);
    if (d_queries.data && d_keys_values.data)
        GEC_RUN(tape, attention_backward,
                &(GecAttentionBackward){.forward = step->forward,
                                        .d_out = out->gradient,
                                        .d_q = gec_matrix_cols(d_queries, 0, width),
                                        .d_k = keys_of(d_keys_values, width),
                                        .d_v = values_of(d_keys_values, width),
                                        .d_table = step->d_table});
}

static GecTensor *attend(GecTape *tape, AttentionStep step, GecHeads heads, GecLayout queries, GecLayout keys)
{
    int width = heads.width;
    if (!step.queries || !step.keys_values)
        return NULL;
    GecTensor *out = gec_tensor_new(tape, step.queries->value.n_rows, width, step.queries->needs_gradient);
    if (!out)
        return NULL;
    GecAttention *op = &step.forward;
    op->q = gec_matrix_cols(step.queries->value, 0, width);
    op->k = keys_of(step.keys_values->value, width);
    op->v = values_of(step.keys_values->value, width);
    op->out = out->value;
    op->n_heads = heads.n_heads;
    op->queries = queries.spans;
    op->keys = keys.spans;
    op->n_sentences = queries.n_sentences;
    op->max_queries = queries.max_length;
    op->max_keys = keys.max_length;
    GEC_RUN(tape, attention, op);
    if (out->needs_gradient)
        step.queries->is_saved = step.keys_values->is_saved = out->is_saved = true;
    gec_tape_record(tape, out, attend_backward, &step, sizeof step);
    return out;
}

GecTensor *gec_self_attend(GecTape *tape, const GecSelfAttention *layer, GecTensor *x,
                           GecSelfAttentionInput view)
{
    GecTensor *projected = gec_linear(tape, layer->query_key_value, x);
    const GecParam *table = view.positions.table;
    AttentionStep step = {projected,
                          projected,
                          {.causal = view.causal,
                           .dropout = gec_tape_dropout(tape, view.dropout),
                           .bias = bias_of(layer->heads, view.positions)},
                          table ? table->gradient : (GecMatrix){0}};
    gec_tape_will_add_to(tape, step.d_table);
    return gec_linear(tape, layer->out, attend(tape, step, layer->heads, view.layout, view.layout));
}

GecTensor *gec_cross_attend(GecTape *tape, const GecCrossAttention *layer, GecTensor *x, GecLayout layout,
                            GecMemory memory)
{
    AttentionStep step = {.queries = gec_linear(tape, layer->query, x),
                          .forward.bias.is_unscaled = layer->heads.is_t5};
    step.keys_values =
        memory.keys_values ? memory.keys_values : gec_linear(tape, layer->key_value, memory.states);
    return gec_linear(tape, layer->out, attend(tape, step, layer->heads, layout, memory.layout));
}

GecTensor *gec_prefix_attend(GecTape *tape, const GecSelfAttention *layer, GecTensor *x, GecKvCacheView view)
{
    GecTensor *projected = gec_linear(tape, layer->query_key_value, x);
    if (!projected)
        return NULL;
    int n_rows = x->value.n_rows, width = layer->heads.width;
    GecTensor *mixed = gec_tensor_new(tape, n_rows, width, false);
    if (!mixed)
        return NULL;
    GEC_RUN(tape, copy_rows,
            &(GecCopyRows){.in = gec_matrix_cols(projected->value, width, 2 * width),
                           .out = view.keys_values,
                           .out_rows = view.new_slots,
                           .n_rows = n_rows});
    GEC_RUN(tape, path_attention,
            &(GecPathAttention){.q = gec_matrix_cols(projected->value, 0, width),
                                .k = keys_of(view.keys_values, width),
                                .v = values_of(view.keys_values, width),
                                .out = mixed->value,
                                .paths = view.paths,
                                .slots = view.slots,
                                .n_heads = layer->heads.n_heads,
                                .max_keys = view.max_length,
                                .bias = bias_of(layer->heads, view.positions)});
    return gec_linear(tape, layer->out, mixed);
}
