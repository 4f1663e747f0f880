// T5 (Raffel et al. 2020), Flan-T5 and mT5, from and to a Hugging Face folder.
//
// Their ids are one less than ours. Our first row repeats that of their padding, and the rows past the
// tokeniser's pieces, which no text has, are left out.
#include <string.h>

#include "base/json.h"
#include "io/folder.h"
#include "seq2seq/families/bart_files.h"
#include "seq2seq/families/family.h"
#include "seq2seq/transformer_parts.h"

enum { FIRST_ROW = -1 };

static const GecRename SELF_NAMES[] = {
    {"self.query_key_value", "0.SelfAttention.q", 0, 3},
    {"self.query_key_value", "0.SelfAttention.k", 1, 3},
    {"self.query_key_value", "0.SelfAttention.v", 2, 3},
    {"self.out", "0.SelfAttention.o", 0, 1},
    {"self_norm", "0.layer_norm", 0, 1},
    {"cross.query", "1.EncDecAttention.q", 0, 1},
    {"cross.key_value", "1.EncDecAttention.k", 0, 2},
    {"cross.key_value", "1.EncDecAttention.v", 1, 2},
    {"cross.out", "1.EncDecAttention.o", 0, 1},
    {"cross_norm", "1.layer_norm", 0, 1},
    {0},
};
static const GecRename PLAIN_UP_NAMES[] = {{"up", "DenseReluDense.wi", 0, 1}, {0}};
static const GecRename GATED_UP_NAMES[] = {
    {"up", "DenseReluDense.wi_0", 0, 2}, {"up", "DenseReluDense.wi_1", 1, 2}, {0}};
static const GecRename DOWN_NAMES[] = {
    {"down", "DenseReluDense.wo", 0, 1}, {"ffn_norm", "layer_norm", 0, 1}, {0}};
static const GecRename LAST_NAMES[] = {{"last_norm", "final_layer_norm", 0, 1}, {0}};

// An open folder.
typedef struct {
    GecTransformerShape shape;
    int n_rows; // of its embeddings
    GecHfTensors list;
} T5;

static GecTransformerShape base_shape(void)
{
    return (GecTransformerShape){12,
                                 12,
                                 768,
                                 12,
                                 2048,
                                 32001,
                                 .tying = GEC_TIE_ALL,
                                 .is_unscaled = true,
                                 .epsilon = 1e-6,
                                 .t5 = {32, 128, 64, .is_gated = true, .has_own_output = true}};
}

static bool parse_config(json_t *config, T5 *t5, GecError *err)
{
    GecTransformerShape *shape = &t5->shape;
    bool is_mt5 = strcmp(gec_json_text(config, "model_type"), "mt5") == 0;
    const char *feed_forward = is_mt5 ? "gated-gelu" : "relu";
    int is_tied = !is_mt5, scales_output = -1, start_id = 0, end_id = 1;
    *shape = base_shape();
    if (!gec_json_unpack(config, err, "{si si si si si s?i s?i s?i s?F s?s s?b s?b s?i s?i}", "num_layers",
                         &shape->n_encoder_layers, "d_model", &shape->width, "num_heads", &shape->n_heads,
                         "d_ff", &shape->ffn_width, "vocab_size", &t5->n_rows, "d_kv", &shape->t5.head_width,
                         "relative_attention_num_buckets", &shape->t5.n_buckets,
                         "relative_attention_max_distance", &shape->t5.reach, "layer_norm_epsilon",
                         &shape->epsilon, "feed_forward_proj", &feed_forward, "tie_word_embeddings", &is_tied,
                         "scale_decoder_outputs", &scales_output, "decoder_start_token_id", &start_id,
                         "eos_token_id", &end_id))
        return false;
    const json_t *n_decoder_layers = json_object_get(config, "num_decoder_layers");
    shape->n_decoder_layers = json_is_integer(n_decoder_layers) ? (int)json_integer_value(n_decoder_layers)
                                                                : shape->n_encoder_layers;
    shape->t5.scales_output = scales_output < 0 ? is_tied && !is_mt5 : scales_output;
    shape->t5.is_gated = strcmp(feed_forward, "gated-gelu") == 0;
    if (!shape->t5.is_gated && strcmp(feed_forward, "relu") != 0)
        return gec_fail(err, "feed_forward_proj is '%s', but only 'relu' and 'gated-gelu' are supported",
                        feed_forward);
    if (start_id != 0 || end_id != 1)
        return gec_fail(err, "its decoder must start from the id 0 and end with 1, not %d and %d", start_id,
                        end_id);
    return (shape->t5.n_buckets && shape->t5.head_width) ||
           gec_fail(err, "d_kv and relative_attention_num_buckets cannot be 0");
}

static GecVocab *read_vocab(const char *folder, const GecTransformerShape *shape, GecWords training_text,
                            GecError *err)
{
    (void)shape;
    (void)training_text;
    return gec_unigram_read_folder(folder, GEC_UNIGRAM_T5, err);
}

static bool open_t5(const char *folder, T5 *t5, GecError *err)
{
    *t5 = (T5){.list = gec_hf_tensors(NULL)};
    json_t *config = gec_folder_read_json(folder, "config.json", false, err);
    bool ok = config && (parse_config(config, t5, err) || gec_fail_within(err, "%s/config.json", folder));
    json_decref(config);
    GecVocab *vocab = ok ? read_vocab(folder, NULL, (GecWords){0}, err) : NULL;
    if (!vocab)
        return false;
    t5->shape.vocab_size = gec_vocab_size(vocab);
    gec_vocab_free(vocab);
    if (t5->shape.vocab_size + FIRST_ROW > t5->n_rows)
        return gec_fail(err,
                        "%s has %d pieces, but the embeddings have %d rows; they are from different models",
                        folder, t5->shape.vocab_size + FIRST_ROW, t5->n_rows);
    if (!(gec_transformer_shape_check(&t5->shape, err) || gec_fail_within(err, "%s/config.json", folder)) ||
        !gec_hf_tensors_open(&t5->list, folder, err))
        return false;
    // A model that scales its output is tied, even if its file repeats the table.
    t5->shape.t5.has_own_output =
        gec_tensor_files_have(t5->list.file, "lm_head.weight") && !t5->shape.t5.scales_output;
    return true;
}

static void list_side(GecHfTensors *list, const GecTransformer *model, bool is_decoder,
                      const GecKeptLayers *kept)
{
    const GecTransformerShape *shape = &model->shape;
    const char *side = is_decoder ? "decoder" : "encoder";
    gec_hf_tensors_add(
        list, (GecHfTensor){is_decoder ? model->decoder_positions : model->encoder_positions,
                            gec_name("%s.block.0.layer.0.SelfAttention.relative_attention_bias.weight", side),
                            .is_matrix = true});
    for (int n = 0; n < (is_decoder ? shape->n_decoder_layers : shape->n_encoder_layers); n++) {
        GecName ours = gec_name("%s.%d.", side, n),
                theirs = gec_name("%s.block.%d.layer.", side, is_decoder ? gec_kept_layer(kept, n) : n);
        gec_hf_tensors_add_layers(list, ours, theirs, SELF_NAMES);
        theirs = gec_name("%s%d.", theirs.text, 1 + is_decoder);
        gec_hf_tensors_add_layers(list, ours, theirs, shape->t5.is_gated ? GATED_UP_NAMES : PLAIN_UP_NAMES);
        gec_hf_tensors_add_layers(list, ours, theirs, DOWN_NAMES);
    }
    gec_hf_tensors_add_layers(list, gec_name("%s.", side), gec_name("%s.", side), LAST_NAMES);
}

// A file holds the shared table once, under any one of its names.
static GecName shared_name(const GecTensorFiles *file)
{
    static const char *const NAMES[] = {"shared.weight", "encoder.embed_tokens.weight",
                                        "decoder.embed_tokens.weight"};
    for (size_t i = 0; file && i < GEC_COUNT(NAMES); i++)
        if (gec_tensor_files_have(file, NAMES[i]))
            return gec_name("%s", NAMES[i]);
    return gec_name("%s", NAMES[0]);
}

static const GecHfTensors *list_tensors(T5 *t5, const GecTransformer *model, const GecKeptLayers *kept)
{
    GecHfTensors *list = &t5->list;
    list->weights = model->weights;
    gec_hf_tensors_add(list, (GecHfTensor){model->target_embedding.pieces, shared_name(list->file),
                                           .first_row = FIRST_ROW, .n_rows = t5->n_rows});
    if (model->shape.t5.has_own_output)
        gec_hf_tensors_add(list, (GecHfTensor){model->output.weight,
                                               {"lm_head.weight"},
                                               .first_row = FIRST_ROW,
                                               .n_rows = t5->n_rows});
    list_side(list, model, false, kept);
    list_side(list, model, true, kept);
    return list;
}

static bool read_shape(const char *folder, GecDevice *device, GecTransformerShape *shape, GecError *err)
{
    T5 t5;
    GecTransformer *model =
        open_t5(folder, &t5, err) ? gec_transformer_declare(device, &t5.shape, err) : NULL;
    bool ok = model && gec_hf_tensors_check(list_tensors(&t5, model, &(GecKeptLayers){0}), err);
    *shape = t5.shape;
    gec_transformer_free(model);
    gec_hf_tensors_free(&t5.list);
    return ok;
}

static bool load(const char *folder, GecSeq2Seq *seq2seq, const GecKeptLayers *kept, int *n_loaded,
                 GecError *err)
{
    T5 t5;
    bool ok =
        open_t5(folder, &t5, err) && gec_hf_tensors_read(list_tensors(&t5, seq2seq->transformer, kept), err);
    for (size_t i = 0; i < t5.list.tensors.count; i++)
        *n_loaded += t5.list.tensors.items[i].part == 0;
    gec_hf_tensors_free(&t5.list);
    return ok;
}

static bool fits(const GecTransformerShape *shape)
{
    return shape->t5.n_buckets;
}

static json_t *describe(const T5 *t5, json_t *settings)
{
    const GecTransformerShape *shape = &t5->shape;
    return json_pack(
        "{ss s[s] sb si si si si si si si si si sf ss sb sb sO}", "model_type", "t5", "architectures",
        "T5ForConditionalGeneration", "is_encoder_decoder", true, "num_layers", shape->n_encoder_layers,
        "num_decoder_layers", shape->n_decoder_layers, "d_model", shape->width, "num_heads", shape->n_heads,
        "d_ff", shape->ffn_width, "d_kv", shape->t5.head_width, "vocab_size", t5->n_rows,
        "relative_attention_num_buckets", shape->t5.n_buckets, "relative_attention_max_distance",
        shape->t5.reach, "layer_norm_epsilon", shape->epsilon, "feed_forward_proj",
        shape->t5.is_gated ? "gated-gelu" : "relu", "tie_word_embeddings", shape->t5.scales_output,
        "scale_decoder_outputs", shape->t5.scales_output, "gectrain", settings);
}

static json_t *with_ids(json_t *config)
{
    return gec_json_merged(
        config, json_pack("{si si si}", "pad_token_id", 0, "decoder_start_token_id", 0, "eos_token_id", 1));
}

static bool write_folder(const GecSeq2Seq *seq2seq, json_t *settings, const char *folder, GecError *err)
{
    const GecTransformer *model = seq2seq->transformer;
    T5 t5 = {model->shape, model->shape.vocab_size + FIRST_ROW, gec_hf_tensors(model->weights)};
    bool ok = gec_unigram_write_folder(seq2seq->vocab, folder, err) &&
              gec_folder_write_json(folder, "config.json", with_ids(describe(&t5, settings)), err) &&
              gec_folder_write_json(folder, "generation_config.json",
                                    with_ids(gec_generation_config(settings, 1)), err) &&
              gec_hf_tensors_write(list_tensors(&t5, model, &(GecKeptLayers){0}), folder, err);
    gec_hf_tensors_free(&t5.list);
    return ok;
}

#define LOADS                                                                                                \
    .find_files = gec_pretrained_find_with_unigram, .base_shape = base_shape, .read_shape = read_shape,      \
    .make_vocab = read_vocab, .load = load

const GecFamily gec_family_t5 = {.model_type = "t5", LOADS, .fits = fits, .write = write_folder};
const GecFamily gec_family_mt5 = {.model_type = "mt5", LOADS};
