// BERT-init (Kaneko et al. 2020): an encoder and a decoder that each start as a copy of BERT. Only the
// attention to the encoder is new.
#include <string.h>

#include "bert/files.h"
#include "seq2seq/families/family.h"
#include "seq2seq/transformer_parts.h"

// Its vocabulary's size is BERT's, until the training text has added pieces.
static GecTransformerShape shape_of(const GecBertShape *bert)
{
    return (GecTransformerShape){.n_encoder_layers = bert->n_layers,
                                 .n_decoder_layers = bert->n_layers,
                                 .width = bert->width,
                                 .n_heads = bert->n_heads,
                                 .ffn_width = bert->ffn_width,
                                 .vocab_size = bert->vocab_size,
                                 .tying = GEC_TIE_DECODER,
                                 .uses_gelu = true,
                                 .learns_positions = true,
                                 .is_unscaled = true,
                                 .has_output_bias = true,
                                 .epsilon = bert->epsilon};
}

typedef struct {
    const GecBert *bert;
    const GecVocab *vocab;
    GecTransformer *model;
    GecArena *scratch;
    int n_copied;
} Copier;

static float *read_bert(Copier *copier, const char *name, GecError *err)
{
    GecWeights *weights = gec_bert_weights(copier->bert);
    GecDevice *device = gec_weights_device(weights);
    const GecParam *param = gec_weights_find(weights, name);
    float *values = GEC_NEW(copier->scratch, float, gec_param_count(param), err);
    if (values)
        gec_param_read(device, param, values);
    return values && device->ops.wait(device, err) ? values : NULL;
}

static void write_param(Copier *copier, const GecParam *param, const float *values)
{
    gec_param_write_rows(gec_weights_device(copier->model->weights), param, 0, param->master.n_rows, values);
    gec_arena_reset(copier->scratch);
    copier->n_copied++;
}

// For a table, or the output's bias: each piece takes the values of BERT's piece for it.
static bool copy_by_piece(Copier *copier, const char *name, const GecParam *param, GecError *err)
{
    int n_pieces = gec_vocab_size(copier->vocab);
    size_t width = gec_param_count(param) / n_pieces;
    const float *theirs = read_bert(copier, name, err);
    float *ours = theirs ? GEC_NEW(copier->scratch, float, gec_param_count(param), err) : NULL;
    if (!ours)
        return false;
    for (int id = 0; id < n_pieces; id++) {
        int32_t bert_id = gec_vocab_bert_id(copier->vocab, id);
        if (bert_id < 0 || bert_id >= gec_bert_shape(copier->bert)->vocab_size)
            return gec_fail(err, "the vocabulary was made for another BERT");
        memcpy(ours + id * width, theirs + bert_id * width, width * sizeof *ours);
    }
    write_param(copier, param, ours);
    return true;
}

// The first token type is folded in, and positions past BERT's last start as that one.
static bool copy_positions(Copier *copier, const GecParam *param, GecError *err)
{
    const GecBertShape *shape = gec_bert_shape(copier->bert);
    const float *positions = read_bert(copier, "bert.embedding." GEC_POSITIONS_NAME, err);
    const float *types = positions ? read_bert(copier, "bert.embedding.types", err) : NULL;
    float *ours = types ? GEC_NEW(copier->scratch, float, gec_param_count(param), err) : NULL;
    if (!ours)
        return false;
    for (int row = 0; row < param->master.n_rows; row++)
        for (int j = 0; j < shape->width; j++)
            ours[row * shape->width + j] =
                positions[GEC_MIN(row, shape->n_positions - 1) * shape->width + j] + types[j];
    write_param(copier, param, ours);
    return true;
}

// Copies each tensor of BERT's scope to its namesake in ours.
static bool copy_scope(Copier *copier, GecName theirs, GecName ours, GecError *err)
{
    size_t length = strlen(theirs.text);
    for (const GecParam *param = gec_weights_first(gec_bert_weights(copier->bert)); param;
         param = param->next) {
        if (strncmp(param->name, theirs.text, length) != 0)
            continue;
        const float *values = read_bert(copier, param->name, err);
        if (!values)
            return false;
        write_param(
            copier,
            gec_weights_find(copier->model->weights, gec_name("%s%s", ours.text, param->name + length).text),
            values);
    }
    return true;
}

static bool copy_side(Copier *copier, const char *side, const GecEmbedding *embedding, int n_layers,
                      const GecKeptLayers *kept, GecError *err)
{
    bool ok = copy_by_piece(copier, "bert.embedding.pieces", embedding->pieces, err) &&
              copy_positions(copier, embedding->position_table, err) &&
              copy_scope(copier, gec_name("bert.embedding.norm."), gec_name("%s.embedding_norm.", side), err);
    for (int n = 0; ok && n < n_layers; n++)
        ok = copy_scope(copier, gec_name("bert.%d.", gec_kept_layer(kept, n)), gec_name("%s.%d.", side, n),
                        err);
    return ok;
}

static bool load(const char *folder, GecSeq2Seq *seq2seq, const GecKeptLayers *kept, int *n_loaded,
                 GecError *err)
{
    GecTransformer *model = seq2seq->transformer;
    GecBertShape shape;
    GecVocab *bert_vocab = gec_bert_folder_describe(folder, &shape, err);
    GecBert *bert =
        bert_vocab ? gec_bert_new(gec_weights_device(model->weights), &shape, GEC_BERT_MLM_HEAD, err) : NULL;
    Copier copier = {bert, seq2seq->vocab, model, .scratch = bert ? gec_arena_new(err) : NULL};
    bool ok =
        copier.scratch && gec_bert_folder_load(folder, bert, err) &&
        copy_side(&copier, "encoder", &model->source_embedding, model->shape.n_encoder_layers,
                  &(GecKeptLayers){0}, err) &&
        copy_side(&copier, "decoder", &model->target_embedding, model->shape.n_decoder_layers, kept, err) &&
        copy_by_piece(&copier, "mlm.bias", model->output.bias, err);
    *n_loaded += copier.n_copied;
    gec_arena_free(copier.scratch);
    gec_bert_free(bert);
    gec_vocab_free(bert_vocab);
    return ok;
}

static GecTransformerShape base_shape(void)
{
    return shape_of(&gec_bert_base_cased);
}

static bool read_shape(const char *folder, GecDevice *device, GecTransformerShape *shape, GecError *err)
{
    GecBertShape bert = {0};
    GecVocab *bert_vocab = gec_bert_folder_describe(folder, &bert, err);
    bool ok = bert_vocab && gec_bert_folder_check(folder, &bert, device, err);
    gec_vocab_free(bert_vocab);
    *shape = shape_of(&bert);
    return ok;
}

static GecVocab *make_vocab(const char *folder, const GecTransformerShape *shape, GecWords training_text,
                            GecError *err)
{
    (void)shape;
    GecVocab *bert_vocab = gec_bert_folder_describe(folder, &(GecBertShape){0}, err);
    GecVocab *vocab =
        bert_vocab ? gec_vocab_from_wordpiece(bert_vocab, training_text.items, training_text.count, err)
                   : NULL;
    gec_vocab_free(bert_vocab);
    return vocab;
}

const GecFamily gec_family_bert_init = {
    .model_type = "bert",
    .find_files = gec_pretrained_find_with_wordpiece,
    .base_shape = base_shape,
    .read_shape = read_shape,
    .make_vocab = make_vocab,
    .load = load,
    .needs_training = true,
};
