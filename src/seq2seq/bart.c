#include "seq2seq/bart.h"

#include <string.h>

#include "base/json.h"
#include "io/folder.h"
#include "seq2seq/description.h"
#include "seq2seq/layers.h"

static const GecRename LAYER_NAMES[] = {
    {"self.query_key_value", "self_attn.q_proj", 0, 3},
    {"self.query_key_value", "self_attn.k_proj", 1, 3},
    {"self.query_key_value", "self_attn.v_proj", 2, 3},
    {"self.out", "self_attn.out_proj", 0, 1},
    {"self_norm", "self_attn_layer_norm", 0, 1},
    {"cross.query", "encoder_attn.q_proj", 0, 1},
    {"cross.key_value", "encoder_attn.k_proj", 0, 2},
    {"cross.key_value", "encoder_attn.v_proj", 1, 2},
    {"cross.out", "encoder_attn.out_proj", 0, 1},
    {"cross_norm", "encoder_attn_layer_norm", 0, 1},
    {"up", "fc1", 0, 1},
    {"down", "fc2", 0, 1},
    {"ffn_norm", "final_layer_norm", 0, 1},
    {0},
};
static const GecRename NORM_NAMES[] = {
    {"encoder.embedding_norm", "encoder.layernorm_embedding", 0, 1},
    {"decoder.embedding_norm", "decoder.layernorm_embedding", 0, 1},
    {0},
};

void gec_bart_list_layers(GecForeignList *list, const GecTransformerShape *shape, const char *prefix,
                          const GecKeptLayers *kept)
{
    gec_foreign_add_layers(list, (GecScope){0}, gec_scope("%s", prefix), NORM_NAMES);
    for (int n = 0; n < shape->n_encoder_layers; n++)
        gec_foreign_add_layers(list, gec_scope("encoder.%d.", n),
                               gec_scope("%sencoder.layers.%d.", prefix, n), LAYER_NAMES);
    for (int n = 0; n < shape->n_decoder_layers; n++)
        gec_foreign_add_layers(list, gec_scope("decoder.%d.", n),
                               gec_scope("%sdecoder.layers.%d.", prefix, gec_kept_layer(kept, n)),
                               LAYER_NAMES);
}

// An open folder.
typedef struct {
    json_t *config;
    GecTransformerShape shape;
    int n_places;
    GecForeignList list;
} Bart;

static bool check_number(const json_t *config, const char *key, int supported, GecError *err)
{
    const json_t *value = json_object_get(config, key);
    return !json_is_integer(value) || json_integer_value(value) == supported ||
           gec_fail(err, "%s is %lld, but only %d is supported", key, json_integer_value(value), supported);
}

static bool read_shape(Bart *bart, GecError *err)
{
    json_t *config = bart->config;
    GecTransformerShape *shape = &bart->shape;
    const char *activation = "gelu";
    int is_scaled = false, is_tied = true;
    if (!gec_json_unpack(config, err, "{si si si si si si si s?s s?b s?b}", "encoder_layers",
                         &shape->n_encoder_layers, "decoder_layers", &shape->n_decoder_layers, "d_model",
                         &shape->width, "encoder_attention_heads", &shape->n_heads, "encoder_ffn_dim",
                         &shape->ffn_width, "vocab_size", &shape->n_pieces, "max_position_embeddings",
                         &bart->n_places, "activation_function", &activation, "scale_embedding", &is_scaled,
                         "tie_word_embeddings", &is_tied))
        return false;
    shape->sharing = is_tied ? GEC_SHARE_ALL : GEC_SHARE_NONE;
    shape->uses_gelu = strcmp(activation, "gelu") == 0;
    shape->learns_places = true;
    shape->is_unscaled = !is_scaled;
    if (!shape->uses_gelu && strcmp(activation, "relu") != 0)
        return gec_fail(err, "activation_function is '%s', but only 'gelu' and 'relu' are supported",
                        activation);
    if (bart->n_places < 1 || bart->n_places > GEC_MAX_WIDTH)
        return gec_fail(err, "max_position_embeddings cannot be %d", bart->n_places);
    return check_number(config, "decoder_attention_heads", shape->n_heads, err) &&
           check_number(config, "decoder_ffn_dim", shape->ffn_width, err) &&
           check_number(config, "bos_token_id", GEC_ID_START, err) &&
           check_number(config, "eos_token_id", GEC_ID_END, err) &&
           check_number(config, "decoder_start_token_id", GEC_ID_END, err) &&
           gec_transformer_shape_check(shape, err);
}

static bool open_bart(const char *folder, Bart *bart, GecError *err)
{
    *bart = (Bart){.config = gec_folder_read_json(folder, "config.json", false, err),
                   .list = gec_foreign_list(NULL)};
    if (!bart->config || !(read_shape(bart, err) || gec_fail_within(err, "%s/config.json", folder)) ||
        !gec_foreign_open(&bart->list, folder, err))
        return false;
    bart->shape.has_output_bias = gec_safetensors_has(bart->list.file, "final_logits_bias");
    return true;
}

static void close_bart(Bart *bart)
{
    json_decref(bart->config);
    gec_foreign_list_free(&bart->list);
}

// A file holds tied tables once, under any one of their names.
static GecScope table_name(const Bart *bart, const char *prefix, GecScope own)
{
    const GecScope names[] = {
        own, gec_scope("%sshared.weight", prefix), gec_scope("%sencoder.embed_tokens.weight", prefix),
        gec_scope("%sdecoder.embed_tokens.weight", prefix), gec_scope("lm_head.weight")};
    for (size_t i = 0; i < (bart->shape.sharing == GEC_SHARE_ALL ? GEC_COUNT(names) : 2); i++)
        if (gec_safetensors_has(bart->list.file, names[i].text))
            return names[i];
    return names[1];
}

static const GecForeignList *list_tensors(Bart *bart, const GecTransformer *model, const GecKeptLayers *kept)
{
    GecForeignList *list = &bart->list;
    const char *prefix = gec_safetensors_has(list->file, "encoder.embed_positions.weight") ? "" : "model.";
    const GecEmbedding *sides[] = {&model->target_embedding, &model->source_embedding};
    list->weights = model->weights;
    for (int i = 0; i < 2; i++) {
        const char *side = i ? "encoder" : "decoder";
        if (!i || sides[i]->pieces != sides[0]->pieces)
            gec_foreign_add(list, (GecForeignTensor){sides[i]->pieces,
                                                     .name = table_name(bart, prefix,
                                                                        gec_scope("%s%s.embed_tokens.weight",
                                                                                  prefix, side))});
        gec_foreign_add(list, (GecForeignTensor){sides[i]->places,
                                                 gec_scope("%s%s.embed_positions.weight", prefix, side),
                                                 .first_row = GEC_BART_FIRST_PLACE,
                                                 .n_rows = GEC_BART_FIRST_PLACE + bart->n_places});
    }
    if (model->output.weight != sides[0]->pieces)
        gec_foreign_add(list, (GecForeignTensor){model->output.weight, .name = {"lm_head.weight"}});
    if (model->output.bias)
        gec_foreign_add(list, (GecForeignTensor){model->output.bias, .name = {"final_logits_bias"}});
    gec_bart_list_layers(list, &model->shape, prefix, kept);
    return list;
}

bool gec_bart_describe(const char *folder, GecDevice *device, GecTransformerShape *shape, GecError *err)
{
    Bart bart;
    GecTransformer *model =
        open_bart(folder, &bart, err) ? gec_transformer_declare(device, &bart.shape, err) : NULL;
    bool ok = model && gec_foreign_check(list_tensors(&bart, model, &(GecKeptLayers){0}), err);
    *shape = bart.shape;
    gec_transformer_free(model);
    close_bart(&bart);
    return ok;
}

bool gec_bart_load(const char *folder, const GecKeptLayers *kept, GecTransformer *model, GecError *err)
{
    Bart bart;
    bool ok = open_bart(folder, &bart, err) && gec_foreign_read(list_tensors(&bart, model, kept), err);
    close_bart(&bart);
    return ok;
}

// A folder that we wrote has our settings. Anybody else's BART is taken to have learnt from text as people
// type it.
static bool read_settings(const char *folder, GecCorrector *corrector, GecError *err)
{
    corrector->text_style.is_untokenized = true;
    corrector->decode = (GecDecodeSettings){
        .beam = 5, .apd_max_gram = 3, .length_penalty = 1, .max_length_a = 2, .max_length_b = 10};
    json_t *config = gec_folder_read_json(folder, "config.json", false, err),
           *ours = json_object_get(config, "gectrain");
    bool ok = config && (!ours || gec_description_settings(ours, corrector, err) ||
                         gec_fail_within(err, "%s/config.json: gectrain", folder));
    json_decref(config);
    return ok;
}

bool gec_bart_open(const char *folder, GecCorrector *corrector, GecError *err)
{
    GecTransformerShape shape;
    return gec_bart_describe(folder, corrector->device, &shape, err) &&
           read_settings(folder, corrector, err) &&
           (corrector->vocab = gec_vocab_read_folder(folder, shape.n_pieces, err)) &&
           (corrector->transformer = gec_transformer_new(corrector->device, &shape, err)) &&
           gec_bart_load(folder, &(GecKeptLayers){0}, corrector->transformer, err);
}
