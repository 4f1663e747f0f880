#include "bert/bert.h"

#include <stdlib.h>

#include "base/arena.h"
#include "nn/block.h"
#include "nn/embedding.h"
#include "nn/sizes.h"

static const float INIT_DEVIATION = 0.02f;

const GecBertShape gec_bert_base_cased = {.n_layers = 12,
                                          .width = 768,
                                          .n_heads = 12,
                                          .ffn_width = 3072,
                                          .n_positions = 512,
                                          .vocab_size = 28996,
                                          .n_types = 2,
                                          .epsilon = 1e-12};

struct GecBert {
    GecBertShape shape;
    GecWeights *weights;
    GecEmbedding embedding;
    GecBertHead head;
    GecLinear transform; // of the MLM head
    GecNorm transform_norm;
    GecLinear output, tags;
    GecBlock layers[];
};

bool gec_bert_shape_check(const GecBertShape *shape, GecError *err)
{
    if (shape->n_positions < 3 || shape->n_positions > GEC_MAX_WIDTH || shape->n_types < 1 ||
        shape->n_types > GEC_MAX_WIDTH || !(shape->epsilon > 0 && shape->epsilon < 1))
        return gec_fail(err, "BERT cannot have %d positions, %d token types and a norm epsilon of %g",
                        shape->n_positions, shape->n_types, shape->epsilon);
    if (shape->n_tags < 0 || shape->n_tags > GEC_MAX_VOCABULARY)
        return gec_fail(err, "a tagger cannot have %d tags", shape->n_tags);
    return gec_stack_check((GecStackSizes){shape->n_layers, shape->width, shape->n_heads, shape->ffn_width,
                                           shape->vocab_size, 0},
                           err);
}

int gec_bert_max_pieces(const GecBertShape *shape)
{
    return GEC_MIN(shape->n_positions, GEC_MAX_SEQUENCE);
}

static void declare_embeddings(GecBert *bert)
{
    const GecBertShape *shape = &bert->shape;
    const char *scope = "bert.embedding";
    GecInit init = {GEC_INIT_NORMAL, INIT_DEVIATION};
    GecEmbedding *embedding = &bert->embedding;
    embedding->scale = 1;
    GecParam *pieces =
        gec_weights_declare(bert->weights, scope, "pieces", shape->vocab_size, shape->width, init);
    if (pieces)
        pieces->is_prepackable = true;
    embedding->pieces = pieces;
    embedding->position_table =
        gec_weights_declare(bert->weights, scope, GEC_POSITIONS_NAME, shape->n_positions, shape->width, init);
    embedding->types = gec_weights_declare(bert->weights, scope, "types", shape->n_types, shape->width, init);
    embedding->norm =
        gec_norm_declare(bert->weights, gec_name("%s.norm", scope), shape->width, shape->epsilon);
}

static void declare_head(GecBert *bert)
{
    GecWeights *weights = bert->weights;
    int width = bert->shape.width;
    if (bert->head == GEC_BERT_GED_HEAD)
        bert->output = gec_linear_declare(weights, gec_name("ged"), width, gec_bert_ged_labels(&bert->shape),
                                          INIT_DEVIATION);
    if (bert->head == GEC_BERT_GED_HEAD && bert->shape.n_tags)
        bert->tags = gec_linear_declare(weights, gec_name("tags"), width, bert->shape.n_tags, INIT_DEVIATION);
    if (bert->head == GEC_BERT_MLM_HEAD) {
        bert->transform =
            gec_linear_declare(weights, gec_name("mlm.transform"), width, width, INIT_DEVIATION);
        bert->transform_norm = gec_norm_declare(weights, gec_name("mlm.norm"), width, bert->shape.epsilon);
        bert->output.weight = gec_weights_first(weights); // the piece embeddings
        bert->output.bias =
            gec_weights_declare(weights, "mlm", "bias", 1, bert->shape.vocab_size, (GecInit){0});
    }
}

GecBert *gec_bert_declare(GecDevice *device, const GecBertShape *shape, GecBertHead head, GecError *err)
{
    if (!gec_bert_shape_check(shape, err))
        return NULL;
    GecBert *bert = calloc(1, sizeof *bert + shape->n_layers * sizeof(GecBlock));
    if (!bert) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    bert->shape = *shape;
    bert->head = head;
    if (!(bert->weights = gec_weights_new(device, err))) {
        free(bert);
        return NULL;
    }
    declare_embeddings(bert);
    GecBlockSpec spec = {shape->width, shape->n_heads, shape->ffn_width,
                         GEC_GELU,     shape->epsilon, .init_deviation = INIT_DEVIATION};
    for (int n = 0; n < shape->n_layers; n++)
        bert->layers[n] = gec_block_declare(bert->weights, gec_name("bert.%d", n), &spec);
    declare_head(bert);
    return bert;
}

GecBert *gec_bert_new(GecDevice *device, const GecBertShape *shape, GecBertHead head, GecError *err)
{
    GecBert *bert = gec_bert_declare(device, shape, head, err);
    if (bert && gec_weights_allocate(bert->weights, err))
        return bert;
    gec_bert_free(bert);
    return NULL;
}

void gec_bert_free(GecBert *bert)
{
    if (bert)
        gec_weights_free(bert->weights);
    free(bert);
}

const GecBertShape *gec_bert_shape(const GecBert *bert)
{
    return &bert->shape;
}

GecBertHead gec_bert_head(const GecBert *bert)
{
    return bert->head;
}

GecWeights *gec_bert_weights(const GecBert *bert)
{
    return bert->weights;
}

GecParam *gec_bert_first_of_head(const GecBert *bert)
{
    return gec_param_after_block(&bert->layers[bert->shape.n_layers - 1]);
}

GecParam *gec_bert_first_trained(const GecBert *bert, int n_frozen_layers)
{
    if (n_frozen_layers == 0)
        return gec_weights_first(bert->weights);
    return gec_param_after_block(&bert->layers[GEC_MIN(n_frozen_layers, bert->shape.n_layers) - 1]);
}

size_t gec_bert_count_layer_weights(const GecBert *bert)
{
    return bert->layers[0].n_weights;
}

GecTensor *gec_bert_encode(GecTape *tape, const GecBert *bert, const GecPacked *input, float dropout)
{
    GecBlockPass pass = {input->layout, .dropouts = {.dropout = dropout, .attention = dropout},
                         .mark = gec_tape_mark(tape)};
    GecTensor *x = gec_embed(tape, &bert->embedding, input, dropout);
    for (int n = 0; n < bert->shape.n_layers; n++)
        x = gec_encoder_block(tape, &bert->layers[n], x, &pass);
    return x;
}

GecTensor *gec_bert_predict(GecTape *tape, const GecBert *bert, GecTensor *states, const int32_t *rows,
                            int n_rows, float dropout)
{
    GecTensor *x = gec_pick_rows(tape, states, rows, n_rows);
    if (bert->head == GEC_BERT_GED_HEAD)
        return gec_linear(tape, bert->output, gec_dropout(tape, x, dropout));
    x = gec_linear_activated(tape, bert->transform, GEC_GELU, x);
    return gec_linear(tape, bert->output, gec_add_norm(tape, bert->transform_norm, x, (GecBranches){0}));
}

GecTensor *gec_bert_predict_tags(GecTape *tape, const GecBert *bert, GecTensor *states, const int32_t *rows,
                                 int n_rows)
{
    return gec_linear(tape, bert->tags, gec_pick_rows(tape, states, rows, n_rows));
}
