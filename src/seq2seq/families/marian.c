// Marian: the family that a model with sinusoidal positions is exported as.
#include "seq2seq/families/bart_files.h"
#include "seq2seq/families/family.h"
#include "seq2seq/transformer_parts.h"

static float *read_param(const GecSeq2Seq *seq2seq, const GecParam *param, GecArena *arena, GecError *err)
{
    float *values = GEC_NEW(arena, float, gec_param_count(param), err);
    if (values)
        gec_param_read(seq2seq->device, param, values);
    return values && seq2seq->device->ops.wait(seq2seq->device, err) ? values : NULL;
}

// Marian's decoder starts from a last piece, <pad>, whose embedding is zero and which is never predicted. So
// the embedding that ours starts from moves into the decoder's first position.
static bool add_tensors(const GecSeq2Seq *seq2seq, json_t *settings, GecHfTensors *list, const char *folder,
                        GecError *err)
{
    (void)settings;
    const GecTransformer *model = seq2seq->transformer;
    const GecEmbedding *target = &model->target_embedding;
    int pad_id = model->shape.vocab_size, width = model->shape.width;
    bool shares_inputs = model->shape.tying == GEC_TIE_ALL;
    float *positions = read_param(seq2seq, target->position_table, list->arena, err);
    const float *pieces = positions ? read_param(seq2seq, target->pieces, list->arena, err) : NULL;
    float *bias = pieces ? GEC_NEW(list->arena, float, pad_id + 1, err) : NULL;
    if (!bias)
        return false;
    for (int j = 0; j < width; j++)
        positions[j] += target->scale * pieces[GEC_ID_END * width + j];
    bias[pad_id] = -1e4f;

    const GecParam bias_shape = {.master = gec_matrix(NULL, 1, pad_id + 1, GEC_F32)};
    gec_bart_list_tables(list, model, pad_id + 1, shares_inputs);
    gec_hf_tensors_add(
        list, (GecHfTensor){target->position_table, .name = {"model.encoder.embed_positions.weight"}});
    gec_hf_tensors_add(
        list,
        (GecHfTensor){target->position_table, {"model.decoder.embed_positions.weight"}, .values = positions});
    gec_hf_tensors_add(list,
                       (GecHfTensor){&bias_shape, {"final_logits_bias"}, .is_matrix = true, .values = bias});
    return gec_bart_write_configs(seq2seq, settings, folder,
                                  json_pack("{ss s[s] si si sb}", "model_type", "marian", "architectures",
                                            "MarianMTModel", "vocab_size", pad_id + 1, "decoder_vocab_size",
                                            pad_id + 1, "share_encoder_decoder_embeddings", shares_inputs),
                                  json_pack("{si si si}", "pad_token_id", pad_id, "decoder_start_token_id",
                                            pad_id, "forced_eos_token_id", GEC_ID_END),
                                  err);
}

static bool fits(const GecTransformerShape *shape)
{
    return !shape->learns_positions && !shape->t5.n_buckets;
}

static bool write_folder(const GecSeq2Seq *seq2seq, json_t *settings, const char *folder, GecError *err)
{
    return gec_bart_write_folder(seq2seq, settings, folder, add_tensors, err);
}

const GecFamily gec_family_marian = {.model_type = "marian", .fits = fits, .write = write_folder};
