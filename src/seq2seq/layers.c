#include "seq2seq/layers.h"

// Which of its two attentions a layer uses. The one that drop-net drops is never computed.
typedef struct {
    bool own, bert;
    float bert_weight; // as GecBranches has it
} Choice;

static Choice choose_attentions(GecTape *tape, const GecLayer *layer, GecNoise noise)
{
    if (!layer->bert.n_heads)
        return (Choice){.own = true};
    if (!gec_tape_pass(tape).is_training)
        return (Choice){.own = true, .bert = true, .bert_weight = layer->adds_bert};
    float r = gec_tape_uniform(tape);
    if (layer->adds_bert)
        return (Choice){.own = true, .bert = r >= noise.drop_net, .bert_weight = 1 / (1 - noise.drop_net)};
    return (Choice){.own = r < 1 - noise.drop_net, .bert = r >= noise.drop_net};
}

static GecTensor *feed_forward_sublayer(GecTape *tape, const GecLayer *layer, GecTensor *x, GecNoise noise)
{
    GecTensor *fed = gec_feed_forward(tape, &layer->ffn, x);
    return gec_add_norm(tape, layer->ffn_norm, x, (GecBranches){fed, .dropout = noise.dropout});
}

GecMemory gec_transformer_encode(GecTape *tape, const GecTransformer *model, const GecPacked *source,
                                 GecMemory bert, GecNoise noise)
{
    size_t mark = gec_tape_mark(tape);
    // A short run could not learn which of BERT's pieces goes with which of ours, so it is told.
    GecLayout attending = model->shape.adds_bert ? source->words : source->layout;
    bert.layout = model->shape.adds_bert ? bert.words : bert.layout;
    GecTensor *x = gec_embed(tape, &model->source_embedding, source, noise.dropout);
    for (int n = 0; n < model->shape.n_encoder_layers; n++) {
        const GecLayer *layer = &model->encoder[n];
        Choice choice = choose_attentions(tape, layer, noise);
        GecBranches branches = {.dropout = noise.dropout, .second_weight = choice.bert_weight};
        if (choice.own)
            branches.first = gec_self_attend(tape, &layer->self, x, (GecSelfView){.layout = source->layout});
        if (choice.bert)
            branches.second = gec_cross_attend(tape, &layer->bert, x, attending, bert);
        x = gec_add_norm(tape, layer->self_norm, x, branches);
        x = gec_tape_tidy(tape, mark, feed_forward_sublayer(tape, layer, x, noise));
    }
    return (GecMemory){.states = x, .layout = source->layout};
}

GecTensor *gec_decoder_layer_finish(GecTape *tape, const GecLayer *layer, GecTensor *x, GecTensor *attended,
                                    const GecDecoderContext *context)
{
    GecNoise noise = context->noise;
    x = gec_add_norm(tape, layer->self_norm, x, (GecBranches){attended, .dropout = noise.dropout});
    Choice choice = choose_attentions(tape, layer, noise);
    GecBranches branches = {.dropout = noise.dropout, .second_weight = choice.bert_weight};
    if (choice.own)
        branches.first = gec_cross_attend(tape, &layer->cross, x, context->layout, context->encoded);
    if (choice.bert)
        branches.second = gec_cross_attend(tape, &layer->bert, x, context->layout, context->bert);
    return feed_forward_sublayer(tape, layer, gec_add_norm(tape, layer->cross_norm, x, branches), noise);
}

GecTensor *gec_transformer_logits(GecTape *tape, const GecTransformer *model, const GecPacked *decoder_input,
                                  GecMemory encoded, GecMemory bert, GecNoise noise)
{
    size_t mark = gec_tape_mark(tape);
    GecDecoderContext context = {decoder_input->layout, encoded, bert, noise};
    GecSelfView view = {.layout = decoder_input->layout, .causal = true};
    GecTensor *x = gec_embed(tape, &model->target_embedding, decoder_input, noise.dropout);
    for (int n = 0; n < model->shape.n_decoder_layers; n++) {
        const GecLayer *layer = &model->decoder[n];
        GecTensor *attended = gec_self_attend(tape, &layer->self, x, view);
        x = gec_tape_tidy(tape, mark, gec_decoder_layer_finish(tape, layer, x, attended, &context));
    }
    return gec_linear(tape, model->output, x);
}
