// BART (Lewis et al. 2020), from and to a Hugging Face folder.
#include <string.h>

#include "base/json.h"
#include "io/folder.h"
#include "seq2seq/families/bart_files.h"
#include "seq2seq/families/family.h"
#include "seq2seq/transformer_parts.h"

enum { FIRST_POSITION = 2 }; // the row of its position tables at which a sentence starts

// An open folder.
typedef struct {
    json_t *config;
    GecTransformerShape shape;
    int n_positions;
    GecHfTensors list;
} Bart;

static bool check_number(const json_t *config, const char *key, int supported, GecError *err)
{
    const json_t *value = json_object_get(config, key);
    return !json_is_integer(value) || json_integer_value(value) == supported ||
           gec_fail(err, "%s is %lld, but only %d is supported", key, json_integer_value(value), supported);
}

static bool parse_config(Bart *bart, GecError *err)
{
    json_t *config = bart->config;
    GecTransformerShape *shape = &bart->shape;
    const char *activation = "gelu";
    int is_scaled = false, is_tied = true;
    if (!gec_json_unpack(config, err, "{si si si si si si si s?s s?b s?b}", "encoder_layers",
                         &shape->n_encoder_layers, "decoder_layers", &shape->n_decoder_layers, "d_model",
                         &shape->width, "encoder_attention_heads", &shape->n_heads, "encoder_ffn_dim",
                         &shape->ffn_width, "vocab_size", &shape->vocab_size, "max_position_embeddings",
                         &bart->n_positions, "activation_function", &activation, "scale_embedding",
                         &is_scaled, "tie_word_embeddings", &is_tied))
        return false;
    shape->tying = is_tied ? GEC_TIE_ALL : GEC_TIE_NONE;
    shape->uses_gelu = strcmp(activation, "gelu") == 0;
    shape->learns_positions = true;
    shape->is_unscaled = !is_scaled;
    if (!shape->uses_gelu && strcmp(activation, "relu") != 0)
        return gec_fail(err, "activation_function is '%s', but only 'gelu' and 'relu' are supported",
                        activation);
    if (bart->n_positions < 1 || bart->n_positions > GEC_MAX_WIDTH)
        return gec_fail(err, "max_position_embeddings cannot be %d", bart->n_positions);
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
                   .list = gec_hf_tensors(NULL)};
    if (!bart->config || !(parse_config(bart, err) || gec_fail_within(err, "%s/config.json", folder)) ||
        !gec_hf_tensors_open(&bart->list, folder, err))
        return false;
    bart->shape.has_output_bias = gec_tensor_files_have(bart->list.file, "final_logits_bias");
    return true;
}

static void close_bart(Bart *bart)
{
    json_decref(bart->config);
    gec_hf_tensors_free(&bart->list);
}

// A file holds tied tables once, under any one of their names.
static GecName table_name(const Bart *bart, const char *prefix, GecName own)
{
    const GecName names[] = {own, gec_name("%sshared.weight", prefix),
                             gec_name("%sencoder.embed_tokens.weight", prefix),
                             gec_name("%sdecoder.embed_tokens.weight", prefix), gec_name("lm_head.weight")};
    for (size_t i = 0; i < (bart->shape.tying == GEC_TIE_ALL ? GEC_COUNT(names) : 2); i++)
        if (gec_tensor_files_have(bart->list.file, names[i].text))
            return names[i];
    return names[1];
}

static const GecHfTensors *list_tensors(Bart *bart, const GecTransformer *model, const GecKeptLayers *kept)
{
    GecHfTensors *list = &bart->list;
    const char *prefix = gec_tensor_files_have(list->file, "encoder.embed_positions.weight") ? "" : "model.";
    const GecEmbedding *sides[] = {&model->target_embedding, &model->source_embedding};
    list->weights = model->weights;
    for (int i = 0; i < 2; i++) {
        const char *side = i ? "encoder" : "decoder";
        if (!i || sides[i]->pieces != sides[0]->pieces)
            gec_hf_tensors_add(
                list, (GecHfTensor){sides[i]->pieces,
                                    .name = table_name(bart, prefix,
                                                       gec_name("%s%s.embed_tokens.weight", prefix, side))});
        gec_hf_tensors_add(list, (GecHfTensor){sides[i]->position_table,
                                               gec_name("%s%s.embed_positions.weight", prefix, side),
                                               .first_row = FIRST_POSITION,
                                               .n_rows = FIRST_POSITION + bart->n_positions});
    }
    if (model->output.weight != sides[0]->pieces)
        gec_hf_tensors_add(list, (GecHfTensor){model->output.weight, .name = {"lm_head.weight"}});
    if (model->output.bias)
        gec_hf_tensors_add(list, (GecHfTensor){model->output.bias, .name = {"final_logits_bias"}});
    gec_bart_list_layers(list, &model->shape, prefix, kept);
    return list;
}

static bool read_shape(const char *folder, GecDevice *device, GecTransformerShape *shape, GecError *err)
{
    Bart bart;
    GecTransformer *model =
        open_bart(folder, &bart, err) ? gec_transformer_declare(device, &bart.shape, err) : NULL;
    bool ok = model && gec_hf_tensors_check(list_tensors(&bart, model, &(GecKeptLayers){0}), err);
    *shape = bart.shape;
    gec_transformer_free(model);
    close_bart(&bart);
    return ok;
}

static GecVocab *read_vocab(const char *folder, const GecTransformerShape *shape, GecWords training_text,
                            GecError *err)
{
    (void)training_text;
    return gec_vocab_read_folder(folder, shape->vocab_size, err);
}

static bool load(const char *folder, GecSeq2Seq *seq2seq, const GecKeptLayers *kept, int *n_loaded,
                 GecError *err)
{
    Bart bart;
    bool ok = open_bart(folder, &bart, err) &&
              gec_hf_tensors_read(list_tensors(&bart, seq2seq->transformer, kept), err);
    for (size_t i = 0; i < bart.list.tensors.count; i++)
        *n_loaded += bart.list.tensors.items[i].part == 0;
    close_bart(&bart);
    return ok;
}

static GecTransformerShape base_shape(void)
{
    return (GecTransformerShape){6,
                                 6,
                                 768,
                                 12,
                                 3072,
                                 50265,
                                 .tying = GEC_TIE_ALL,
                                 .uses_gelu = true,
                                 .learns_positions = true,
                                 .is_unscaled = true};
}

static bool add_tensors(const GecSeq2Seq *seq2seq, json_t *settings, GecHfTensors *list, const char *folder,
                        GecError *err)
{
    const GecTransformer *model = seq2seq->transformer;
    gec_bart_list_tables(list, model, model->shape.vocab_size, true);
    GecHfTensor positions = {model->source_embedding.position_table,
                             {"model.encoder.embed_positions.weight"},
                             .first_row = FIRST_POSITION,
                             .n_rows = FIRST_POSITION + GEC_MAX_SEQUENCE};
    gec_hf_tensors_add(list, positions);
    positions.param = model->target_embedding.position_table;
    positions.name = gec_name("model.decoder.embed_positions.weight");
    gec_hf_tensors_add(list, positions);
    if (model->output.bias)
        gec_hf_tensors_add(list, (GecHfTensor){model->output.bias, {"final_logits_bias"}, .is_matrix = true});

    return gec_bart_write_configs(
        seq2seq, settings, folder,
        json_pack("{ss s[s] si sb sO}", "model_type", "bart", "architectures", "BartForConditionalGeneration",
                  "vocab_size", model->shape.vocab_size, "normalize_before",
                  false, // CTranslate2's converter needs it
                  "gectrain", settings),
        json_pack("{si si si si}", "bos_token_id", GEC_ID_START, "forced_bos_token_id", GEC_ID_START,
                  "pad_token_id", GEC_ID_PAD, "decoder_start_token_id", GEC_ID_END),
        err);
}

static bool fits(const GecTransformerShape *shape)
{
    return shape->learns_positions;
}

static bool write_folder(const GecSeq2Seq *seq2seq, json_t *settings, const char *folder, GecError *err)
{
    return gec_bart_write_folder(seq2seq, settings, folder, add_tensors, err);
}

const GecFamily gec_family_bart = {
    .model_type = "bart",
    .find_files = gec_pretrained_find_with_bpe,
    .base_shape = base_shape,
    .read_shape = read_shape,
    .make_vocab = read_vocab,
    .load = load,
    .fits = fits,
    .write = write_folder,
};
