#include "pipeline/stages/common/starting_model.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "bert/files.h"
#include "infer/model_description.h"
#include "infer/model_file.h"
#include "pipeline/inputs/bert_origin.h"
#include "pipeline/inputs/files.h"
#include "pipeline/inputs/model_init.h"
#include "pipeline/stages/tags.h"
#include "pipeline/stages/vocab.h"
#include "tensor/weights_file.h"

// The direction and the prefix.
static bool follow_init(const GecRun *run, GecSeq2Seq *seq2seq, GecError *err)
{
    const GecModelSection *section = &run->config->model;
    seq2seq->is_right_to_left = section->direction == CONFIG_RIGHT_TO_LEFT;
    if (!run->origins->init)
        return !section->init || gec_seq2seq_set_prefix(seq2seq, gec_known_prefix(section->init), err);
    GecModel *stored = gec_model_new(seq2seq->device, err);
    json_t *description = stored ? gec_store_get_json(run->origins->init, "corrector", err) : NULL;
    bool ok = description && gec_description_settings(description, stored, err) &&
              gec_seq2seq_set_prefix(seq2seq, gec_json_text(description, "prefix"), err);
    if (ok && section->direction == CONFIG_DIRECTION_AUTO)
        seq2seq->is_right_to_left = stored->seq2seq.is_right_to_left;
    gec_model_free(stored);
    json_decref(description);
    return ok;
}

static bool add_bert(const GecRun *run, GecSeq2Seq *seq2seq, GecError *err)
{
    const GecStore *store = run->origins->bert.store;
    bool detects = run->config->ged.enabled ||
                   (store && !run->config->mlm.enabled && gec_bert_stored_head(store) == GEC_BERT_GED_HEAD);
    return (seq2seq->bert =
                gec_run_open_bert(run, "train", detects ? GEC_BERT_GED_HEAD : GEC_BERT_NO_HEAD, err)) &&
           (seq2seq->bert_vocab = gec_vocab_copy(run->origins->bert.vocab, err));
}

static bool load_stored(const GecStore *store, const GecKeptLayers *kept, GecWeights *weights, int *n_loaded,
                        GecError *err)
{
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next) {
        GecParam stored = *param;
        GecName name;
        if (fnmatch("decoder.[0-9]*", param->name, 0) == 0) {
            char *rest;
            int n = (int)strtol(param->name + strlen("decoder."), &rest, 10);
            name = gec_name("decoder.%d%s", gec_kept_layer(kept, n), rest);
            stored.name = name.text;
        }
        if (strstr(param->name, ".bert.") && !gec_param_is_stored(store, &stored))
            continue;
        if (!gec_param_get(store, gec_weights_device(weights), &stored, err))
            return false;
        ++*n_loaded;
    }
    return true;
}

static bool load_file(const char *path, GecWeights *weights, int *n_loaded, GecError *err)
{
    GecStore *store = gec_store_open(path, gec_model_format, err);
    bool ok = store && load_stored(store, &(GecKeptLayers){0}, weights, n_loaded, err);
    gec_store_close(store);
    return ok;
}

static bool load_init(const GecRun *run, GecSeq2Seq *seq2seq, int *n_loaded, GecError *err)
{
    GecKeptLayers kept;
    if (!gec_run_kept_layers(run, &kept, err))
        return false;
    if (run->origins->init)
        return load_stored(run->origins->init, &kept, gec_transformer_weights(seq2seq->transformer), n_loaded,
                           err);
    const char *folder = gec_run_init_folder(run, err);
    return folder && run->origins->family->load(folder, seq2seq, &kept, n_loaded, err);
}

static bool fill_weights(const GecRun *run, GecStart start, GecSeq2Seq *seq2seq, GecError *err)
{
    GecWeights *weights = gec_transformer_weights(seq2seq->transformer);
    const char *origin = start.warm_path ? start.warm_path : run->config->model.init;
    int n_loaded = 0, n_from_init = 0, n_tensors = 0;
    const GecFamily *family = run->origins->family;
    bool is_partial = !start.warm_path && family && family->needs_training;
    bool has_new = !origin || is_partial || seq2seq->bert;
    if (has_new && !gec_transformer_initialise(seq2seq->transformer,
                                               gec_run_key(run, start.stage, GEC_DRAW_WEIGHTS), err))
        return false;
    if (!origin)
        return true;
    // [pretrain] has no fusion weights, so model.init's are loaded first and stay.
    if (start.warm_path && run->origins->init && seq2seq->bert && !load_init(run, seq2seq, &n_from_init, err))
        return false;
    if (!(start.warm_path ? load_file(origin, weights, &n_loaded, err)
                          : load_init(run, seq2seq, &n_loaded, err)))
        return false;
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next)
        n_tensors++;
    bool keeps_fusion = n_from_init > n_loaded;
    fprintf(stderr, "%s: %d tensors and the vocabulary are loaded from %s; %d %s tensors are %s\n",
            start.stage, n_loaded, origin, n_tensors - n_loaded,
            is_partial ? "cross-attention or fusion" : "fusion",
            keeps_fusion ? "those of model.init" : "new");
    return true;
}

static json_t *describe_training(const GecRun *run, GecError *err)
{
    typedef struct {
        json_t *config;
        GecCorpusListings corpora;
    } Training;
    const GecField fields[] = {
        {GEC_FIELD(Training, config, JSON)},
        {GEC_FIELD(Training, corpora, LIST), GEC_ITEMS(GecCorpusListing, gec_listing_fields)},
        {0}};
    Training training = {gec_config_to_json(run->config, err), run->data->listings};
    json_t *json = training.config ? gec_record_json(fields, &training, err) : NULL;
    json_decref(training.config);
    return json;
}

GecModel *gec_run_empty_model(const GecStageContext *context, GecModelKind kind, GecError *err)
{
    const GecRun *run = context->run;
    GecModel *model = gec_model_new(run->env->device, err);
    if (!model)
        return NULL;
    model->kind = kind;
    model->decode = gec_run_decode_settings(run, (GecDecodeSettings){0});
    if (gec_run_text_style(run, run->data->train, &model->text_style, err) &&
        (model->training = describe_training(run, err)) &&
        (model->training =
             gec_json_made(gec_json_with_text(model->training, "address", context->address), err)))
        return model;
    gec_model_free(model);
    return NULL;
}

static bool build_tagger(const GecRun *run, GecStart start, GecTagger *tagger, GecError *err)
{
    const char *origin = start.warm_path ? start.warm_path : run->config->model.init;
    if (origin) {
        GecModel *earlier = gec_model_file_open(origin, run->env->device, err);
        if (earlier) {
            *tagger = earlier->tagger;
            tagger->biases = (GecTaggerBiases){0};
            earlier->tagger = (GecTagger){0};
        }
        gec_model_free(earlier);
        return tagger->bert || (earlier && gec_fail(err, "%s is no tagger", origin));
    }
    tagger->frame = gec_tagger_frame_for(run->origins->bert.vocab);
    return (tagger->tags = gec_run_open_tags(run, err)) &&
           (tagger->vocab = gec_vocab_copy(run->origins->bert.vocab, err)) &&
           (tagger->bert = gec_run_open_tagger_bert(run, gec_tag_count(tagger->tags), err)) &&
           gec_tagger_favour_keep(tagger, err);
}

static bool build_seq2seq(const GecRun *run, GecStart start, GecSeq2Seq *seq2seq, GecError *err)
{
    const GecModelSection *section = &run->config->model;
    GecTransformerShape shape = run->origins->shape;
    if (start.is_unfused) {
        shape.bert_width = 0;
        shape.adds_bert = false;
    }
    if (!follow_init(run, seq2seq, err) || !(seq2seq->vocab = gec_run_open_vocab(run, err)) ||
        (shape.bert_width && !add_bert(run, seq2seq, err)))
        return false;
    shape.vocab_size = gec_vocab_size(seq2seq->vocab);
    if (!(seq2seq->transformer = gec_transformer_new(run->env->device, &shape, err)))
        return false;
    gec_transformer_freeze(seq2seq->transformer, section->frozen_layers);
    return fill_weights(run, start, seq2seq, err);
}

GecModel *gec_run_starting_model(const GecStageContext *context, GecStart start, GecError *err)
{
    const GecRun *run = context->run;
    bool is_tagger = run->config->tagger.enabled;
    GecModel *model = gec_run_empty_model(context, is_tagger ? GEC_MODEL_TAGGER : GEC_MODEL_SEQ2SEQ, err);
    if (model && (is_tagger ? build_tagger(run, start, &model->tagger, err)
                            : build_seq2seq(run, start, &model->seq2seq, err)))
        return model;
    gec_model_free(model);
    return NULL;
}
