#include "nn/block.h"

GecBlock gec_block_declare(GecWeights *weights, GecName scope, const GecBlockSpec *spec)
{
    const char *name = scope.text;
    int width = spec->width, n_heads = spec->n_heads;
    float deviation = spec->init_deviation;
    size_t n_before = gec_weights_count(weights);
    GecBlock block = {.adds_bert = spec->adds_bert, .ffn.activation = spec->activation};
    block.self = gec_self_attention_declare(weights, gec_name("%s.self", name), width, n_heads, deviation);
    block.self_norm = gec_norm_declare(weights, gec_name("%s.self_norm", name), width, spec->epsilon);
    if (spec->is_decoder) {
        block.cross = gec_cross_attention_declare(weights, gec_name("%s.cross", name), width, n_heads, width);
        block.cross_norm = gec_norm_declare(weights, gec_name("%s.cross_norm", name), width, spec->epsilon);
    }
    size_t n_before_fusion = gec_weights_count(weights);
    if (spec->bert_width)
        block.bert =
            gec_cross_attention_declare(weights, gec_name("%s.bert", name), width, n_heads, spec->bert_width);
    if (spec->adds_bert && block.bert.out.weight)
        block.bert.out.weight->init = (GecInit){0};
    block.n_fusion_weights = gec_weights_count(weights) - n_before_fusion;
    block.ffn.up = gec_linear_declare(weights, gec_name("%s.up", name), width, spec->ffn_width, deviation);
    block.ffn.down =
        gec_linear_declare(weights, gec_name("%s.down", name), spec->ffn_width, width, deviation);
    block.ffn_norm = gec_norm_declare(weights, gec_name("%s.ffn_norm", name), width, spec->epsilon);
    block.n_weights = gec_weights_count(weights) - n_before;
    return block;
}

GecParam *gec_param_after_block(const GecBlock *block)
{
    return block->ffn_norm.bias->next;
}

// Which of its two attentions a block uses. The one that drop-net drops is never computed.
typedef struct {
    bool own, bert;
    float bert_weight; // as GecBranches has it
} Choice;

static Choice choose_attentions(GecTape *tape, const GecBlock *block, GecDropouts dropouts)
{
    if (!block->bert.n_heads)
        return (Choice){.own = true};
    if (!gec_tape_pass(tape).is_training)
        return (Choice){.own = true, .bert = true, .bert_weight = block->adds_bert};
    float r = gec_tape_uniform(tape);
    if (block->adds_bert)
        return (Choice){
            .own = true, .bert = r >= dropouts.drop_net, .bert_weight = 1 / (1 - dropouts.drop_net)};
    return (Choice){.own = r < 1 - dropouts.drop_net, .bert = r >= dropouts.drop_net};
}

static GecTensor *feed_forward(GecTape *tape, const GecBlock *block, GecTensor *x, const GecBlockPass *pass)
{
    GecTensor *fed = gec_feed_forward(tape, &block->ffn, gec_tape_free_since(tape, pass->mark, x));
    x = gec_add_norm(tape, block->ffn_norm, x, (GecBranches){fed, .dropout = pass->dropouts.dropout});
    return gec_tape_free_since(tape, pass->mark, x);
}

GecTensor *gec_encoder_block(GecTape *tape, const GecBlock *block, GecTensor *x, const GecBlockPass *pass)
{
    Choice choice = choose_attentions(tape, block, pass->dropouts);
    GecBranches branches = {.dropout = pass->dropouts.dropout, .second_weight = choice.bert_weight};
    GecSelfAttentionInput view = {.layout = pass->layout, .dropout = pass->dropouts.attention};
    if (choice.own)
        branches.first = gec_self_attend(tape, &block->self, x, view);
    if (choice.bert)
        branches.second = gec_cross_attend(tape, &block->bert, x, pass->bert_queries, pass->bert);
    return feed_forward(tape, block, gec_add_norm(tape, block->self_norm, x, branches), pass);
}

GecTensor *gec_decoder_block(GecTape *tape, const GecBlock *block, GecTensor *x, GecTensor *attended,
                             const GecBlockPass *pass)
{
    float dropout = pass->dropouts.dropout;
    x = gec_add_norm(tape, block->self_norm, x, (GecBranches){attended, .dropout = dropout});
    Choice choice = choose_attentions(tape, block, pass->dropouts);
    GecBranches branches = {.dropout = dropout, .second_weight = choice.bert_weight};
    if (choice.own)
        branches.first = gec_cross_attend(tape, &block->cross, x, pass->layout, pass->encoded);
    if (choice.bert)
        branches.second = gec_cross_attend(tape, &block->bert, x, pass->bert_queries, pass->bert);
    return feed_forward(tape, block, gec_add_norm(tape, block->cross_norm, x, branches), pass);
}
