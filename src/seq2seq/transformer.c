// The Transformer's weights: their names, shapes and first values.
#include "seq2seq/layers.h"

#include <math.h>
#include <stdlib.h>

#include "base/arena.h"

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
                                 .sharing = GEC_SHARE_ALL};
}

bool gec_transformer_shape_check(const GecTransformerShape *shape, GecError *err)
{
    if (shape->bert_width < 0 || shape->bert_width > GEC_MAX_WIDTH)
        return gec_fail(err, "BERT's width cannot be %d", shape->bert_width);
    if (!(shape->epsilon >= 0 && shape->epsilon < 1))
        return gec_fail(err, "the norms' epsilon cannot be %g", shape->epsilon);
    GecStackSizes encoder = {shape->n_encoder_layers, shape->width, shape->n_heads, shape->ffn_width,
                             shape->n_pieces};
    GecStackSizes decoder = encoder;
    decoder.n_layers = shape->n_decoder_layers;
    return gec_stack_check(encoder, err) && gec_stack_check(decoder, err);
}

static GecNorm declare_norm(GecTransformer *model, const char *scope, const char *name)
{
    const GecTransformerShape *shape = &model->shape;
    return gec_norm_declare(model->weights, gec_scope("%s.%s", scope, name), shape->width,
                            shape->epsilon > 0 ? (float)shape->epsilon : NORM_EPSILON);
}

static void declare_layer(GecTransformer *model, GecLayer *layer, GecScope scope, bool is_decoder)
{
    GecWeights *weights = model->weights;
    const GecTransformerShape *shape = &model->shape;
    const char *name = scope.text;
    int width = shape->width, n_heads = shape->n_heads;
    layer->self = gec_self_attention_declare(weights, gec_scope("%s.self", name), width, n_heads, 0);
    layer->self_norm = declare_norm(model, name, "self_norm");
    if (is_decoder) {
        layer->cross =
            gec_cross_attention_declare(weights, gec_scope("%s.cross", name), width, n_heads, width);
        layer->cross_norm = declare_norm(model, name, "cross_norm");
    }
    if (shape->bert_width)
        layer->bert = gec_cross_attention_declare(weights, gec_scope("%s.bert", name), width, n_heads,
                                                  shape->bert_width);
    if (shape->adds_bert && layer->bert.out.weight)
        layer->bert.out.weight->init = (GecInit){0};
    layer->adds_bert = shape->adds_bert;
    layer->ffn.activation = shape->uses_gelu ? GEC_GELU : GEC_RELU;
    layer->ffn.up = gec_linear_declare(weights, gec_scope("%s.up", name), width, shape->ffn_width, 0);
    layer->ffn.down = gec_linear_declare(weights, gec_scope("%s.down", name), shape->ffn_width, width, 0);
    layer->ffn_norm = declare_norm(model, name, "ffn_norm");
}

static GecParam *declare_table(GecTransformer *model, const char *name)
{
    GecInit init = {GEC_INIT_NORMAL, 1 / sqrtf((float)model->shape.width)};
    GecParam *table = gec_weights_declare(model->weights, "embedding", name, model->shape.n_pieces,
                                          model->shape.width, init);
    if (table)
        table->is_packable = true;
    return table;
}

static void declare_places(GecTransformer *model, GecEmbedding *embedding, const char *side)
{
    const GecTransformerShape *shape = &model->shape;
    embedding->scale = shape->is_unscaled ? 1 : sqrtf((float)shape->width);
    if (!shape->learns_places)
        return;
    embedding->places = gec_weights_declare(model->weights, side, "places", GEC_MAX_SEQUENCE, shape->width,
                                            (GecInit){GEC_INIT_NORMAL, 1 / sqrtf((float)shape->width)});
    embedding->norm = declare_norm(model, side, "embedding_norm");
}

// From the bottom up, since only the first weights of a block can be frozen.
static void declare_weights(GecTransformer *model)
{
    const GecTransformerShape *shape = &model->shape;
    GecParam *target = declare_table(model, "target");
    model->target_embedding.pieces = target;
    model->source_embedding.pieces =
        shape->sharing == GEC_SHARE_ALL ? target : declare_table(model, "source");
    model->output.weight = shape->sharing == GEC_SHARE_NONE ? declare_table(model, "output") : target;
    declare_places(model, &model->source_embedding, "encoder");
    declare_places(model, &model->target_embedding, "decoder");
    for (int n = 0; n < shape->n_encoder_layers; n++)
        declare_layer(model, &model->encoder[n], gec_scope("encoder.%d", n), false);
    for (int n = 0; n < shape->n_decoder_layers; n++)
        declare_layer(model, &model->decoder[n], gec_scope("decoder.%d", n), true);
    if (shape->has_output_bias)
        model->output.bias =
            gec_weights_declare(model->weights, "output", "bias", 1, shape->n_pieces, (GecInit){0});
}

// Sines fill the first half of a row and cosines the second.
static bool fill_sinusoids(GecTransformer *model, GecError *err)
{
    GecDevice *device = gec_weights_device(model->weights);
    if (!(model->sinusoids = gec_weights_new(device, err)))
        return false;
    int width = model->shape.width, half = width / 2;
    GecParam *places =
        gec_weights_declare(model->sinusoids, "embedding", "places", GEC_MAX_SEQUENCE, width, (GecInit){0});
    if (!gec_weights_allocate(model->sinusoids, err))
        return false;
    float *values = malloc(gec_param_count(places) * sizeof *values);
    if (!values)
        return gec_fail(err, "out of memory");
    for (int j = 0; j < half; j++) {
        double frequency = pow(10000, -(double)j / (half - 1));
        for (int i = 0; i < GEC_MAX_SEQUENCE; i++) {
            values[i * width + j] = (float)sin((i + FIRST_POSITION) * frequency);
            values[i * width + half + j] = (float)cos((i + FIRST_POSITION) * frequency);
        }
    }
    gec_param_write_rows(device, places, 0, GEC_MAX_SEQUENCE, values);
    free(values);
    model->source_embedding.places = model->target_embedding.places = places;
    return true;
}

GecTransformer *gec_transformer_declare(GecDevice *device, const GecTransformerShape *shape, GecError *err)
{
    if (!gec_transformer_shape_check(shape, err))
        return NULL;
    size_t n_layers = shape->n_encoder_layers + shape->n_decoder_layers;
    GecTransformer *model = calloc(1, sizeof *model + n_layers * sizeof(GecLayer));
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
           (model->shape.learns_places || fill_sinusoids(model, err));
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
    return n_frozen ? model->encoder[n_frozen - 1].ffn_norm.bias->next : gec_weights_first(model->weights);
}

const GecTransformerShape *gec_transformer_shape(const GecTransformer *model)
{
    return &model->shape;
}

GecWeights *gec_transformer_weights(const GecTransformer *model)
{
    return model->weights;
}
