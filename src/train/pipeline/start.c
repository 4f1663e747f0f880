#include "train/pipeline/start.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "bert/files.h"
#include "io/weights_file.h"
#include "seq2seq/bart.h"
#include "seq2seq/bert_init.h"
#include "seq2seq/description.h"
#include "train/pipeline/corpora.h"
#include "train/pipeline/init.h"
#include "train/pipeline/stages.h"

static bool choose_direction(const GecRun *run, GecCorrector *corrector, GecError *err)
{
    GecConfigDirection direction = run->config->model.direction;
    corrector->is_right_to_left = direction == CONFIG_RIGHT_TO_LEFT;
    if (direction != CONFIG_DIRECTION_AUTO || !run->init)
        return true;
    GecCorrector stored = {0};
    json_t *description = gec_store_get_json(run->init, "corrector", err);
    bool ok = description && gec_description_settings(description, &stored, err);
    corrector->is_right_to_left = stored.is_right_to_left;
    json_decref(stored.training);
    json_decref(description);
    return ok;
}

static bool add_bert(const GecRun *run, GecCorrector *corrector, GecError *err)
{
    const GecStore *store = run->bert.store;
    bool detects = run->config->ged.enabled ||
                   (store && !run->config->mlm.enabled && gec_bert_stored_head(store) == GEC_BERT_GED_HEAD);
    return (corrector->bert =
                gec_run_open_bert(run, "train", detects ? GEC_BERT_GED_HEAD : GEC_BERT_NO_HEAD, err)) &&
           (corrector->wordpiece = gec_wordpiece_copy(run->bert.wordpiece, err));
}

static bool load_stored(const GecStore *store, const GecKeptLayers *kept, GecWeights *weights, int *n_loaded,
                        GecError *err)
{
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next) {
        GecParam stored = *param;
        GecScope name;
        if (fnmatch("decoder.[0-9]*", param->name, 0) == 0) {
            char *rest;
            int n = (int)strtol(param->name + strlen("decoder."), &rest, 10);
            name = gec_scope("decoder.%d%s", gec_kept_layer(kept, n), rest);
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

static bool load_init(const GecRun *run, GecCorrector *corrector, int *n_loaded, GecError *err)
{
    GecTransformer *model = corrector->transformer;
    GecKeptLayers kept;
    GecPath folder;
    if (!gec_run_kept_layers(run, &kept, err))
        return false;
    if (run->init)
        return load_stored(run->init, &kept, gec_transformer_weights(model), n_loaded, err);
    if (!gec_run_init_folder(run, &folder, err))
        return false;
    if (gec_run_starts_from_bert(run))
        return gec_bert_init_load(folder.text, corrector->vocab, &kept, model, n_loaded, err);
    for (const GecParam *param = gec_weights_first(gec_transformer_weights(model)); param;
         param = param->next)
        *n_loaded += !strstr(param->name, ".bert.");
    return gec_bart_load(folder.text, &kept, model, err);
}

static bool fill_weights(const GecRun *run, GecStart start, GecCorrector *corrector, GecError *err)
{
    GecWeights *weights = gec_transformer_weights(corrector->transformer);
    const char *origin = start.warm_path ? start.warm_path : run->config->model.init;
    int n_loaded = 0, n_from_init = 0, n_tensors = 0;
    bool from_bert = !start.warm_path && gec_run_starts_from_bert(run);
    bool has_new = !origin || from_bert || corrector->bert;
    if (has_new && !gec_transformer_initialise(corrector->transformer,
                                               gec_run_key(run, start.stage, GEC_DRAW_WEIGHTS), err))
        return false;
    if (!origin)
        return true;
    // A pretrained model has no fusion, so that of model.init stays under it.
    if (start.warm_path && run->init && corrector->bert && !load_init(run, corrector, &n_from_init, err))
        return false;
    if (!(start.warm_path ? load_file(origin, weights, &n_loaded, err)
                          : load_init(run, corrector, &n_loaded, err)))
        return false;
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next)
        n_tensors++;
    bool keeps_fusion = n_from_init > n_loaded;
    fprintf(stderr, "%s: %d tensors and the vocabulary are loaded from %s; %d %s tensors are %s\n",
            start.stage, n_loaded, origin, n_tensors - n_loaded,
            from_bert ? "cross-attention or fusion" : "fusion", keeps_fusion ? "those of model.init" : "new");
    return true;
}

static bool build(const GecRun *run, GecStart start, GecCorrector *corrector, GecError *err)
{
    const GecModelSection *section = &run->config->model;
    GecTransformerShape shape = run->shape;
    *corrector = (GecCorrector){.device = run->device, .decode = gec_run_decode_settings(run)};
    if (start.is_plain) {
        shape.bert_width = 0;
        shape.adds_bert = false;
    }
    if (!gec_run_text_style(run, run->train, &corrector->text_style, err) ||
        !choose_direction(run, corrector, err) || !(corrector->vocab = gec_run_open_vocab(run, err)) ||
        (shape.bert_width && !add_bert(run, corrector, err)))
        return false;
    shape.n_pieces = gec_vocab_size(corrector->vocab);
    json_t *config = gec_config_to_json(run->config, err);
    if (!config ||
        !(corrector->training =
              gec_json_made(json_pack("{so sO}", "config", config, "corpora", run->corpora), err)) ||
        !(corrector->transformer = gec_transformer_new(run->device, &shape, err)))
        return false;
    gec_transformer_freeze(corrector->transformer, section->frozen_layers);
    return fill_weights(run, start, corrector, err);
}

GecCorrector *gec_run_start_corrector(const GecRun *run, GecStart start, GecError *err)
{
    GecCorrector *corrector = calloc(1, sizeof *corrector);
    if (corrector ? build(run, start, corrector, err) : gec_fail(err, "out of memory"))
        return corrector;
    gec_corrector_free(corrector);
    return NULL;
}
