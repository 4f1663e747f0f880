#include "seq2seq/transformer.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"
#include "seq2seq/transformer_parts.h"

static const float NORM_EPSILON = 1e-5f;
enum { FIRST_POSITION = 2 }; // fairseq counts positions from after the padding id

GecTransformerShape gec_transformer_sized(GecTransformerSize size)
{
    int n_layers = size == GEC_SIZE_SMALL ? 3 : 6, width = 256 << size;
    return (GecTransformerShape){.n_encoder_layers = n_layers,
                                 .n_decoder_layers = n_layers,
                                 .width = width,
                                 .n_heads = width / 64,
                                 .ffn_width = 4 * width,
                                 .tying = GEC_TIE_ALL};
}

bool gec_transformer_shape_check(const GecTransformerShape *shape, GecError *err)
{
    if (shape->bert_width < 0 || shape->bert_width > GEC_MAX_WIDTH)
        return gec_fail(err, "BERT's width cannot be %d", shape->bert_width);
    if (!(shape->epsilon >= 0 && shape->epsilon < 1))
        return gec_fail(err, "the norms' epsilon cannot be %g", shape->epsilon);
    GecT5Shape t5 = shape->t5;
    if (t5.n_buckets && (t5.n_buckets < 4 || t5.reach <= t5.n_buckets / 2 || t5.reach > GEC_MAX_SEQUENCE ||
                         t5.n_buckets > GEC_MAX_SEQUENCE || shape->learns_positions))
        return gec_fail(err, "relative positions cannot have %d buckets and reach %d pieces", t5.n_buckets,
                        t5.reach);
    GecStackSizes encoder = {shape->n_encoder_layers, shape->width,      shape->n_heads,
                             shape->ffn_width,        shape->vocab_size, t5.head_width};
    GecStackSizes decoder = encoder;
    decoder.n_layers = shape->n_decoder_layers;
    return gec_stack_check(encoder, err) && gec_stack_check(decoder, err);
}

static float epsilon_of(const GecTransformerShape *shape)
{
    return shape->epsilon > 0 ? (float)shape->epsilon : NORM_EPSILON;
}

static GecParam *declare_table(GecTransformer *model, const char *name)
{
    GecInit init = {GEC_INIT_NORMAL, 1 / sqrtf((float)model->shape.width)};
    GecParam *table = gec_weights_declare(model->weights, "embedding", name, model->shape.vocab_size,
                                          model->shape.width, init);
    if (table)
        table->is_prepackable = true;
    return table;
}

static void declare_positions(GecTransformer *model, GecEmbedding *embedding, const char *side)
{
    const GecTransformerShape *shape = &model->shape;
    embedding->scale = shape->is_unscaled ? 1 : sqrtf((float)shape->width);
    if (!shape->learns_positions)
        return;
    embedding->position_table =
        gec_weights_declare(model->weights, side, GEC_POSITIONS_NAME, GEC_MAX_SEQUENCE, shape->width,
                            (GecInit){GEC_INIT_NORMAL, 1 / sqrtf((float)shape->width)});
    embedding->norm = gec_norm_declare(model->weights, gec_name("%s.embedding_norm", side), shape->width,
                                       epsilon_of(shape));
}

static GecParam *declare_relative_positions(GecTransformer *model, const char *side)
{
    const GecTransformerShape *shape = &model->shape;
    return shape->t5.n_buckets
               ? gec_weights_declare(model->weights, side, "relative_positions", shape->t5.n_buckets,
                                     shape->n_heads, (GecInit){GEC_INIT_NORMAL, 1})
               : NULL;
}

static GecNorm declare_last_norm(GecTransformer *model, const char *side)
{
    const GecTransformerShape *shape = &model->shape;
    return shape->t5.n_buckets ? gec_rms_norm_declare(model->weights, gec_name("%s.last_norm", side),
                                                      shape->width, epsilon_of(shape))
                               : (GecNorm){0};
}

// From the bottom up, since only the first weights of a model can be frozen.
static void declare_weights(GecTransformer *model)
{
    const GecTransformerShape *shape = &model->shape;
    GecParam *target = declare_table(model, "target");
    model->target_embedding.pieces = target;
    model->source_embedding.pieces = shape->tying == GEC_TIE_ALL ? target : declare_table(model, "source");
    model->output.weight =
        shape->tying == GEC_TIE_NONE || shape->t5.has_own_output ? declare_table(model, "output") : target;
    declare_positions(model, &model->source_embedding, "encoder");
    declare_positions(model, &model->target_embedding, "decoder");
    model->encoder_positions = declare_relative_positions(model, "encoder");
    model->decoder_positions = declare_relative_positions(model, "decoder");
    GecBlockSpec spec = {shape->width,
                         shape->n_heads,
                         shape->ffn_width,
                         shape->uses_gelu ? GEC_GELU : GEC_RELU,
                         epsilon_of(shape),
                         .bert_width = shape->bert_width,
                         .adds_bert = shape->adds_bert,
                         .is_t5 = shape->t5.n_buckets,
                         .is_gated = shape->t5.is_gated,
                         .head_width = shape->t5.head_width};
    for (int n = 0; n < shape->n_encoder_layers; n++)
        model->encoder[n] = gec_block_declare(model->weights, gec_name("encoder.%d", n), &spec);
    model->encoder_norm = declare_last_norm(model, "encoder");
    spec.is_decoder = true;
    for (int n = 0; n < shape->n_decoder_layers; n++)
        model->decoder[n] = gec_block_declare(model->weights, gec_name("decoder.%d", n), &spec);
    model->decoder_norm = declare_last_norm(model, "decoder");
    if (shape->has_output_bias)
        model->output.bias =
            gec_weights_declare(model->weights, "output", "bias", 1, shape->vocab_size, (GecInit){0});
}

// Sines fill the first half of a row and cosines the second.
static bool fill_sinusoids(GecTransformer *model, GecError *err)
{
    GecDevice *device = gec_weights_device(model->weights);
    if (!(model->sinusoids = gec_weights_new(device, err)))
        return false;
    int width = model->shape.width, half = width / 2;
    GecParam *positions = gec_weights_declare(model->sinusoids, "embedding", GEC_POSITIONS_NAME,
                                              GEC_MAX_SEQUENCE, width, (GecInit){0});
    if (!gec_weights_allocate(model->sinusoids, err))
        return false;
    float *values = malloc(gec_param_count(positions) * sizeof *values);
    if (!values)
        return gec_fail(err, "out of memory");
    for (int j = 0; j < half; j++) {
        double frequency = pow(10000, -(double)j / (half - 1));
        for (int i = 0; i < GEC_MAX_SEQUENCE; i++) {
            values[i * width + j] = (float)sin((i + FIRST_POSITION) * frequency);
            values[i * width + half + j] = (float)cos((i + FIRST_POSITION) * frequency);
        }
    }
    gec_param_write_rows(device, positions, 0, GEC_MAX_SEQUENCE, values);
    free(values);
    model->source_embedding.position_table = model->target_embedding.position_table = positions;
    return true;
}

GecTransformer *gec_transformer_declare(GecDevice *device, const GecTransformerShape *shape, GecError *err)
{
    if (!gec_transformer_shape_check(shape, err))
        return NULL;
    size_t n_layers = shape->n_encoder_layers + shape->n_decoder_layers;
    GecTransformer *model = calloc(1, sizeof *model + n_layers * sizeof(GecBlock));
    if (!model) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    model->shape = *shape;
    model->decoder = model->encoder + shape->n_encoder_layers;
    if (!(model->weights = gec_weights_new(device, err))) {
        free(model);
        return NULL;
    }
    declare_weights(model);
    return model;
}

bool gec_transformer_allocate(GecTransformer *model, GecError *err)
{
    return gec_weights_allocate(model->weights, err) &&
           (model->shape.learns_positions || model->shape.t5.n_buckets || fill_sinusoids(model, err));
}

GecTransformer *gec_transformer_new(GecDevice *device, const GecTransformerShape *shape, GecError *err)
{
    GecTransformer *model = gec_transformer_declare(device, shape, err);
    if (model && gec_transformer_allocate(model, err))
        return model;
    gec_transformer_free(model);
    return NULL;
}

void gec_transformer_free(GecTransformer *model)
{
    if (!model)
        return;
    gec_weights_free(model->weights);
    gec_weights_free(model->sinusoids);
    free(model);
}

bool gec_transformer_initialise(GecTransformer *model, uint64_t key, GecError *err)
{
    float *zeros = calloc(model->shape.width, sizeof *zeros);
    bool ok = zeros ? gec_weights_randomise(model->weights, gec_weights_first(model->weights), key, err)
                    : gec_fail(err, "out of memory");
    if (ok) {
        GecDevice *device = gec_weights_device(model->weights);
        gec_param_write_rows(device, model->source_embedding.pieces, GEC_ID_PAD, 1, zeros);
        gec_param_write_rows(device, model->target_embedding.pieces, GEC_ID_PAD, 1, zeros);
    }
    free(zeros);
    return ok;
}

void gec_transformer_freeze(GecTransformer *model, int n_layers)
{
    model->n_frozen_layers = GEC_MIN(n_layers, model->shape.n_encoder_layers);
}

GecParam *gec_transformer_first_trained(const GecTransformer *model)
{
    int n_frozen = model->n_frozen_layers;
    return n_frozen ? gec_param_after_block(&model->encoder[n_frozen - 1])
                    : gec_weights_first(model->weights);
}

const GecTransformerShape *gec_transformer_shape(const GecTransformer *model)
{
    return &model->shape;
}

GecWeights *gec_transformer_weights(const GecTransformer *model)
{
    return model->weights;
}

GecWeightCounts gec_transformer_count(const GecTransformer *model)
{
    const GecTransformerShape *shape = &model->shape;
    GecWeightCounts counts = {.output = (size_t)shape->vocab_size * shape->width,
                              .all = gec_weights_count(model->weights)};
    for (int n = 0; n < shape->n_encoder_layers + shape->n_decoder_layers; n++) {
        const GecBlock *block = &model->encoder[n];
        *(n < shape->n_encoder_layers ? &counts.encoder : &counts.decoder) +=
            block->n_weights - block->n_fusion_weights;
        counts.fusion += block->n_fusion_weights;
    }
    return counts;
}

static GecTensor *end_stack(GecTape *tape, GecNorm norm, GecTensor *x, float scale, float dropout)
{
    return norm.gain ? gec_scaled_dropout(tape, gec_add_norm(tape, norm, x, (GecBranches){0}), scale, dropout)
                     : x;
}

GecTensor *gec_transformer_last_state(GecTape *tape, const GecTransformer *model, GecTensor *x, float dropout)
{
    float scale = model->shape.t5.scales_output ? 1 / sqrtf((float)model->shape.width) : 1;
    return end_stack(tape, model->decoder_norm, x, scale, dropout);
}

GecMemory gec_transformer_encode(GecTape *tape, const GecTransformer *model, const GecPacked *source,
                                 GecMemory bert, GecDropouts dropouts)
{
    GecBlockPass pass = {
        source->layout,
        .bert = bert,
        source->layout,
        dropouts,
        gec_tape_mark(tape),
        .positions = gec_relative_positions(tape, model->encoder_positions, model->shape.t5.reach, false)};
    // Attend to BERT only within each word, since a short run cannot learn that alignment.
    if (model->shape.adds_bert) {
        pass.bert_queries = source->words;
        pass.bert.layout = bert.words;
    }
    GecTensor *x = gec_embed(tape, &model->source_embedding, source, dropouts.dropout);
    for (int n = 0; n < model->shape.n_encoder_layers; n++)
        x = gec_encoder_block(tape, &model->encoder[n], x, &pass);
    return (GecMemory){.states = end_stack(tape, model->encoder_norm, x, 1, dropouts.dropout),
                       .layout = source->layout};
}

GecTensor *gec_transformer_logits(GecTape *tape, const GecTransformer *model, const GecPacked *decoder_input,
                                  GecMemory encoded, GecMemory bert, GecDropouts dropouts)
{
    GecLayout layout = decoder_input->layout;
    GecBlockPass pass = {
        layout,
        encoded,
        bert,
        layout,
        dropouts,
        gec_tape_mark(tape),
        .positions = gec_relative_positions(tape, model->decoder_positions, model->shape.t5.reach, true)};
    GecTensor *x = gec_embed(tape, &model->target_embedding, decoder_input, dropouts.dropout);
    for (int n = 0; n < model->shape.n_decoder_layers; n++)
        x = gec_decoder_block(tape, &model->decoder[n], x, &pass);
    return gec_linear(tape, model->output, gec_transformer_last_state(tape, model, x, dropouts.dropout));
}
