// The Transformer's weights: their names, shapes and first values.
#include "seq2seq/layers.h"

#include <math.h>
#include <stdlib.h>

#include "nn/sizes.h"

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
    GecStackSizes encoder = {shape->n_encoder_layers, shape->width, shape->n_heads, shape->ffn_width,
                             shape->n_pieces};
    GecStackSizes decoder = encoder;
    decoder.n_layers = shape->n_decoder_layers;
    return gec_stack_check(encoder, err) && gec_stack_check(decoder, err);
}

static void declare_layer(GecTransformer *model, GecLayer *layer, GecScope scope, bool is_decoder)
{
    GecWeights *weights = model->weights;
    const GecTransformerShape *shape = &model->shape;
    const char *name = scope.text;
    int width = shape->width, n_heads = shape->n_heads;
    layer->self = gec_self_attention_declare(weights, gec_scope("%s.self", name), width, n_heads, 0);
    layer->self_norm = gec_norm_declare(weights, gec_scope("%s.self_norm", name), width, NORM_EPSILON);
    if (is_decoder) {
        layer->cross =
            gec_cross_attention_declare(weights, gec_scope("%s.cross", name), width, n_heads, width);
        layer->cross_norm = gec_norm_declare(weights, gec_scope("%s.cross_norm", name), width, NORM_EPSILON);
    }
    if (shape->bert_width)
        layer->bert = gec_cross_attention_declare(weights, gec_scope("%s.bert", name), width, n_heads,
                                                  shape->bert_width);
    layer->ffn.activation = GEC_RELU;
    layer->ffn.up = gec_linear_declare(weights, gec_scope("%s.up", name), width, shape->ffn_width, 0);
    layer->ffn.down = gec_linear_declare(weights, gec_scope("%s.down", name), shape->ffn_width, width, 0);
    layer->ffn_norm = gec_norm_declare(weights, gec_scope("%s.ffn_norm", name), width, NORM_EPSILON);
}

static GecParam *declare_table(GecTransformer *model, const char *name)
{
    GecInit init = {GEC_INIT_NORMAL, 1 / sqrtf((float)model->shape.width)};
    return gec_weights_declare(model->weights, "embedding", name, model->shape.n_pieces, model->shape.width,
                               init);
}

static bool declare_weights(GecTransformer *model, GecError *err)
{
    const GecTransformerShape *shape = &model->shape;
    GecParam *target = declare_table(model, "target");
    model->target_embedding.pieces = target;
    model->source_embedding.pieces =
        shape->sharing == GEC_SHARE_ALL ? target : declare_table(model, "source");
    model->output.weight = shape->sharing == GEC_SHARE_NONE ? declare_table(model, "output") : target;
    for (int n = 0; n < shape->n_encoder_layers; n++)
        declare_layer(model, &model->encoder[n], gec_scope("encoder.%d", n), false);
    for (int n = 0; n < shape->n_decoder_layers; n++)
        declare_layer(model, &model->decoder[n], gec_scope("decoder.%d", n), true);
    return gec_weights_allocate(model->weights, err);
}

// Sines fill the first half of a row and cosines the second.
static bool fill_sinusoids(GecTransformer *model, GecDevice *device, GecError *err)
{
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
    model->source_embedding.scale = model->target_embedding.scale = sqrtf((float)width);
    return true;
}

GecTransformer *gec_transformer_new(GecDevice *device, const GecTransformerShape *shape, GecError *err)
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
    if ((model->weights = gec_weights_new(device, err)) &&
        (model->sinusoids = gec_weights_new(device, err)) && declare_weights(model, err) &&
        fill_sinusoids(model, device, err))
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

const GecTransformerShape *gec_transformer_shape(const GecTransformer *model)
{
    return &model->shape;
}

GecWeights *gec_transformer_weights(const GecTransformer *model)
{
    return model->weights;
}
