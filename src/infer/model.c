#include "infer/model.h"

#include <stdlib.h>

#include "tensor/weights_file.h"

const char *const gec_model_kind_names[] = {"seq2seq", "tagger", "combination", NULL};

GecModel *gec_model_new(GecDevice *device, GecError *err)
{
    GecModel *model = calloc(1, sizeof *model);
    if (model)
        model->seq2seq.device = device;
    else
        gec_error_set(err, "out of memory");
    return model;
}

void gec_model_free(GecModel *model)
{
    if (!model)
        return;
    gec_seq2seq_release(&model->seq2seq);
    gec_tagger_release(&model->tagger);
    for (int m = 0; m < model->n_members; m++)
        gec_model_free(model->members[m]);
    free(model->spellings);
    json_decref(model->training);
    free(model);
}

typedef struct {
    GecWeights *items[2 * GEC_MAX_COMBINED];
    int count;
} Networks;

static Networks add_networks(Networks list, const GecModel *model)
{
    if (model->seq2seq.transformer)
        list.items[list.count++] = gec_transformer_weights(model->seq2seq.transformer);
    if (model->seq2seq.bert || model->tagger.bert)
        list.items[list.count++] =
            gec_bert_weights(model->tagger.bert ? model->tagger.bert : model->seq2seq.bert);
    for (int m = 0; m < model->n_members; m++)
        list = add_networks(list, model->members[m]);
    return list;
}

bool gec_model_digest(const GecModel *model, GecDigest *digest, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    Networks networks = add_networks((Networks){0}, model);
    bool ok = true;
    for (int i = 0; ok && i < networks.count; i++)
        ok = gec_weights_hash(hasher, networks.items[i], err);
    *digest = gec_hasher_finish(hasher);
    return ok;
}

bool gec_model_prepack(GecModel *model, bool as_int8, GecError *err)
{
    Networks networks = add_networks((Networks){0}, model);
    bool ok = true;
    for (int i = 0; ok && i < networks.count; i++)
        ok = gec_weights_pack(networks.items[i], as_int8, err);
    return ok;
}

bool gec_model_unpack(GecModel *model, GecError *err)
{
    Networks networks = add_networks((Networks){0}, model);
    bool ok = true;
    for (int i = 0; ok && i < networks.count; i++)
        ok = gec_weights_unpack(networks.items[i], err);
    return ok;
}

bool gec_model_set_input(GecModel *model, GecModelInput input, GecError *err)
{
    if (model->kind != GEC_MODEL_SEQ2SEQ)
        return (!input.reads && !input.prefix) ||
               gec_fail_usage(err, "it is a %s, but --reads and --prefix are for seq2seq models",
                              gec_model_kind_names[model->kind]);
    if (input.reads)
        model->text_style.is_untokenized = input.reads == GEC_READS_TEXT;
    return !input.prefix || gec_seq2seq_set_prefix(&model->seq2seq, input.prefix, err);
}
