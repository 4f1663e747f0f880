#include "nn/block.h"

// About the size of T5's embeddings, beside which a new layer's output would take long to count.
static const float T5_FUSION_WEIGHT = 16;

static GecNorm declare_norm(GecWeights *weights, GecName name, const GecBlockSpec *spec)
{
    return (spec->is_t5 ? gec_rms_norm_declare : gec_norm_declare)(weights, name, spec->width, spec->epsilon);
}

static GecLinear declare_linear(GecWeights *weights, GecName name, int n_in, int n_out,
                                const GecBlockSpec *spec)
{
    return (spec->is_t5 ? gec_linear_declare_unbiased : gec_linear_declare)(weights, name, n_in, n_out,
                                                                            spec->init_deviation);
}

GecBlock gec_block_declare(GecWeights *weights, GecName scope, const GecBlockSpec *spec)
{
    const char *name = scope.text;
    int width = spec->width;
    GecHeads heads = {spec->n_heads, spec->head_width ? spec->n_heads * spec->head_width : width,
                      spec->is_t5};
    size_t n_before = gec_weights_count(weights);
    GecBlock block = {.adds_bert = spec->adds_bert,
                      .is_t5 = spec->is_t5,
                      .ffn = {.activation = spec->activation, .is_gated = spec->is_gated}};
    block.self =
        gec_self_attention_declare(weights, gec_name("%s.self", name), width, heads, spec->init_deviation);
    block.self_norm = declare_norm(weights, gec_name("%s.self_norm", name), spec);
    if (spec->is_decoder) {
        block.cross = gec_cross_attention_declare(weights, gec_name("%s.cross", name), width, heads, width);
        block.cross_norm = declare_norm(weights, gec_name("%s.cross_norm", name), spec);
    }
    size_t n_before_fusion = gec_weights_count(weights);
    heads.is_t5 = false;
    if (spec->bert_width)
        block.bert =
            gec_cross_attention_declare(weights, gec_name("%s.bert", name), width, heads, spec->bert_width);
    if (spec->adds_bert && block.bert.out.weight)
        block.bert.out.weight->init = (GecInit){0};
    block.n_fusion_weights = gec_weights_count(weights) - n_before_fusion;
    block.ffn.up =
        declare_linear(weights, gec_name("%s.up", name), width, (1 + spec->is_gated) * spec->ffn_width, spec);
    block.ffn.down = declare_linear(weights, gec_name("%s.down", name), spec->ffn_width, width, spec);
    block.ffn_norm = declare_norm(weights, gec_name("%s.ffn_norm", name), spec);
    block.n_weights = gec_weights_count(weights) - n_before;
    return block;
}

GecParam *gec_param_after_block(const GecBlock *block)
{
    return (block->is_t5 ? block->ffn_norm.gain : block->ffn_norm.bias)->next;
}

// Which of its two attentions a block uses. The one that drop-net drops is never computed.
typedef struct {
    bool own, bert;
    float bert_weight; // as GecBranches has it
} Choice;

static Choice choose_attentions(GecTape *tape, const GecBlock *block, GecDropouts dropouts)
{
    if (!block->bert.heads.n_heads)
        return (Choice){.own = true};
    float weight = block->is_t5 ? T5_FUSION_WEIGHT : 1;
    if (!gec_tape_pass(tape).is_training)
        return (Choice){.own = true, .bert = true, .bert_weight = block->adds_bert ? weight : 0};
    float r = gec_tape_uniform(tape);
    if (block->adds_bert)
        return (Choice){
            .own = true, .bert = r >= dropouts.drop_net, .bert_weight = weight / (1 - dropouts.drop_net)};
    return (Choice){.own = r < 1 - dropouts.drop_net, .bert = r >= dropouts.drop_net};
}

// What a sublayer reads of x.
static GecTensor *enter(GecTape *tape, const GecBlock *block, GecNorm norm, GecTensor *x)
{
    return block->is_t5 ? gec_add_norm(tape, norm, x, (GecBranches){0}) : x;
}

static GecTensor *leave(GecTape *tape, const GecBlock *block, GecNorm norm, GecTensor *x,
                        GecBranches branches)
{
    return block->is_t5 ? gec_add_branches(tape, x, branches) : gec_add_norm(tape, norm, x, branches);
}

static GecTensor *feed_forward(GecTape *tape, const GecBlock *block, GecTensor *x, const GecBlockPass *pass)
{
    GecTensor *fed = gec_feed_forward(
        tape, &block->ffn, enter(tape, block, block->ffn_norm, gec_tape_free_since(tape, pass->mark, x)));
    x = leave(tape, block, block->ffn_norm, x, (GecBranches){fed, .dropout = pass->dropouts.dropout});
    return gec_tape_free_since(tape, pass->mark, x);
}

GecTensor *gec_encoder_block(GecTape *tape, const GecBlock *block, GecTensor *x, const GecBlockPass *pass)
{
    Choice choice = choose_attentions(tape, block, pass->dropouts);
    GecBranches branches = {.dropout = pass->dropouts.dropout, .second_weight = choice.bert_weight};
    GecSelfAttentionInput view = {
        .layout = pass->layout, .dropout = pass->dropouts.attention, .positions = pass->positions};
    GecTensor *input = enter(tape, block, block->self_norm, x);
    if (choice.own)
        branches.first = gec_self_attend(tape, &block->self, input, view);
    if (choice.bert)
        branches.second = gec_cross_attend(tape, &block->bert, input, pass->bert_queries, pass->bert);
    return feed_forward(tape, block, leave(tape, block, block->self_norm, x, branches), pass);
}

GecTensor *gec_decoder_block(GecTape *tape, const GecBlock *block, GecTensor *x, const GecBlockPass *pass)
{
    float dropout = pass->dropouts.dropout;
    GecSelfAttentionInput view = {.layout = pass->layout, .causal = true, .positions = pass->positions};
    GecTensor *input = enter(tape, block, block->self_norm, x);
    GecTensor *attended = pass->prefixes ? gec_prefix_attend(tape, &block->self, input, *pass->prefixes)
                                         : gec_self_attend(tape, &block->self, input, view);
    x = leave(tape, block, block->self_norm, x, (GecBranches){attended, .dropout = dropout});
    Choice choice = choose_attentions(tape, block, pass->dropouts);
    GecBranches branches = {.dropout = dropout, .second_weight = choice.bert_weight};
    input = enter(tape, block, block->cross_norm, x);
    if (choice.own)
        branches.first = gec_cross_attend(tape, &block->cross, input, pass->layout, pass->encoded);
    if (choice.bert)
        branches.second = gec_cross_attend(tape, &block->bert, input, pass->bert_queries, pass->bert);
    return feed_forward(tape, block, leave(tape, block, block->cross_norm, x, branches), pass);
}
