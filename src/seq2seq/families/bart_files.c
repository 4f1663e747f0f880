#include "seq2seq/families/bart_files.h"

#include "base/json.h"
#include "io/folder.h"
#include "seq2seq/transformer_parts.h"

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

void gec_bart_list_layers(GecHfTensors *list, const GecTransformerShape *shape, const char *prefix,
                          const GecKeptLayers *kept)
{
    gec_hf_tensors_add_layers(list, (GecName){0}, gec_name("%s", prefix), NORM_NAMES);
    for (int n = 0; n < shape->n_encoder_layers; n++)
        gec_hf_tensors_add_layers(list, gec_name("encoder.%d.", n),
                                  gec_name("%sencoder.layers.%d.", prefix, n), LAYER_NAMES);
    for (int n = 0; n < shape->n_decoder_layers; n++)
        gec_hf_tensors_add_layers(list, gec_name("decoder.%d.", n),
                                  gec_name("%sdecoder.layers.%d.", prefix, gec_kept_layer(kept, n)),
                                  LAYER_NAMES);
}

void gec_bart_list_tables(GecHfTensors *list, const GecTransformer *model, int n_rows, bool shares_inputs)
{
    const GecParam *source = model->source_embedding.pieces, *target = model->target_embedding.pieces;
    if (shares_inputs)
        gec_hf_tensors_add(list, (GecHfTensor){target, {"model.shared.weight"}, .n_rows = n_rows});
    if (source != target) {
        gec_hf_tensors_add(list,
                           (GecHfTensor){source, {"model.encoder.embed_tokens.weight"}, .n_rows = n_rows});
        gec_hf_tensors_add(list,
                           (GecHfTensor){target, {"model.decoder.embed_tokens.weight"}, .n_rows = n_rows});
    }
    if (model->output.weight != target)
        gec_hf_tensors_add(list, (GecHfTensor){model->output.weight, {"lm_head.weight"}, .n_rows = n_rows});
}

// The keys that BART's config and Marian's share.
static json_t *describe_stack(const GecTransformerShape *shape)
{
    return json_pack("{si si si si si si si si ss sb si sb sb}", "encoder_layers", shape->n_encoder_layers,
                     "decoder_layers", shape->n_decoder_layers, "d_model", shape->width,
                     "encoder_attention_heads", shape->n_heads, "decoder_attention_heads", shape->n_heads,
                     "encoder_ffn_dim", shape->ffn_width, "decoder_ffn_dim", shape->ffn_width,
                     "max_position_embeddings", GEC_MAX_SEQUENCE, "activation_function",
                     shape->uses_gelu ? "gelu" : "relu", "scale_embedding", !shape->is_unscaled,
                     "eos_token_id", GEC_ID_END, "is_encoder_decoder", true, "tie_word_embeddings",
                     shape->tying != GEC_TIE_NONE);
}

json_t *gec_generation_config(const json_t *settings, int end_id)
{
    const json_t *decode = json_object_get(settings, "decode");
    return json_pack("{si sO sO si}", "eos_token_id", end_id, "num_beams", json_object_get(decode, "beam"),
                     "length_penalty", json_object_get(decode, "length_penalty"), "max_length",
                     GEC_MAX_SEQUENCE);
}

bool gec_bart_write_configs(const GecSeq2Seq *seq2seq, const json_t *settings, const char *folder,
                            json_t *own, json_t *ids, GecError *err)
{
    const GecTransformerShape *shape = gec_transformer_shape(seq2seq->transformer);
    json_t *generation = gec_generation_config(settings, GEC_ID_END);
    json_t *config = gec_json_merged(gec_json_merged(describe_stack(shape), own), json_incref(ids));
    bool ok = gec_folder_write_json(folder, "config.json", config, err) &&
              gec_folder_write_json(folder, "generation_config.json",
                                    gec_json_merged(json_incref(generation), json_incref(ids)), err);
    json_decref(generation);
    json_decref(ids);
    return ok;
}

bool gec_bart_write_folder(const GecSeq2Seq *seq2seq, json_t *settings, const char *folder,
                           GecTensorLister *add, GecError *err)
{
    GecHfTensors list = gec_hf_tensors(gec_transformer_weights(seq2seq->transformer));
    gec_bart_list_layers(&list, gec_transformer_shape(seq2seq->transformer), "model.", &(GecKeptLayers){0});
    bool ok = (list.arena || gec_fail(err, "out of memory")) &&
              gec_vocab_write_folder(seq2seq->vocab, folder, err) &&
              add(seq2seq, settings, &list, folder, err) && gec_hf_tensors_write(&list, folder, err);
    gec_hf_tensors_free(&list);
    return ok;
}
