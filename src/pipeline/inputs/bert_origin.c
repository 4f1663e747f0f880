#include "pipeline/inputs/bert_origin.h"

#include <string.h>

#include "bert/files.h"
#include "data/vocab/wordpiece.h"
#include "io/tensor_files.h"
#include "seq2seq/families/family.h"
#include "tensor/stored_shapes.h"
#include "tensor/weights_file.h"

static bool describe_new_bert(GecRun *run, GecError *err)
{
    const GecBertSection *section = &run->config->bert;
    GecPairs pairs;
    if (!gec_training_set_sample(run->config->mlm.enabled ? run->data->mlm : run->data->train,
                                 GEC_MAX_LEARNT_PAIRS, run->env->arena, &pairs, err))
        return false;
    const char **sentences = GEC_NEW(run->env->arena, const char *, pairs.count, err);
    for (size_t i = 0; sentences && i < pairs.count; i++)
        sentences[i] = pairs.items[i].source;
    GecBertOrigin *origin = &run->origins->bert;
    if (!sentences ||
        !(origin->vocab = gec_wordpiece_learn(sentences, pairs.count, section->vocab_size, err)))
        return false;
    origin->shape = gec_bert_base_cased;
    origin->shape.n_layers = section->layers;
    origin->shape.width = section->width;
    origin->shape.n_heads = section->heads;
    origin->shape.ffn_width = section->ffn;
    origin->shape.vocab_size = gec_vocab_size(origin->vocab);
    return gec_bert_shape_check(&origin->shape, err);
}

// For a dry run, which downloads nothing.
static GecBertShape guess_shape(const char *name)
{
    GecBertShape shape = gec_bert_base_cased;
    if (strcasestr(name, "large")) {
        shape.n_layers = 24;
        shape.width = 1024;
        shape.n_heads = 16;
        shape.ffn_width = 4096;
    }
    return shape;
}

static bool describe_published_bert(GecRun *run, bool may_download, GecError *err)
{
    GecBertOrigin *origin = &run->origins->bert;
    GecPretrained found;
    if (!gec_pretrained_find(run->config->bert.model, may_download, &found, err))
        return false;
    const char *folder = found.folder.text;
    if (!found.is_local) {
        *origin = (GecBertOrigin){.shape = guess_shape(run->config->bert.model), .is_remote = true};
        return gec_pretrained_check_remote(run->config->bert.model, err);
    }
    return (origin->folder = gec_arena_printf(run->env->arena, err, "%s", folder)) &&
           gec_weight_files_stamp(folder, &origin->stamp, err) &&
           (origin->vocab = gec_bert_folder_describe(folder, &origin->shape, err)) &&
           gec_bert_folder_check(folder, &origin->shape, run->env->device, err);
}

static bool set_bert_digest(GecRun *run, GecError *err)
{
    const GecBertOrigin *origin = &run->origins->bert;
    GecDigest weights = {0};
    if (origin->folder && !gec_bert_folder_digest(origin->folder, &weights, err))
        return false;
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    const GecBertShape *shape = &origin->shape;
    int sizes[] = {shape->n_layers, shape->width, shape->n_heads, shape->ffn_width,
                   gec_vocab_normalizing(origin->vocab)};
    gec_hasher_add(hasher, sizes, sizeof sizes);
    gec_hasher_add_text(hasher, weights.hex);
    size_t size_bytes;
    const void *bytes = gec_vocab_bytes(origin->vocab, &size_bytes);
    gec_hasher_add(hasher, bytes, size_bytes + 1); // with the NUL that follows
    if (origin->store)
        gec_hasher_add_text(hasher, json_string_value(json_object_get(
                                        json_object_get(run->settings, "model.init"), "sha256")));
    return gec_run_set_digest(run, "bert.model", gec_hasher_finish(hasher), err);
}

// Also checks a stored one against its file.
static bool count_weights(GecBertOrigin *origin, GecDevice *device, GecError *err)
{
    GecBert *bert = gec_bert_declare(device, &origin->shape, GEC_BERT_NO_HEAD, err);
    if (!bert)
        return false;
    origin->n_weights = gec_weights_count(gec_bert_weights(bert));
    origin->n_layer_weights = gec_bert_count_layer_weights(bert);
    bool ok = !origin->store || gec_store_holds(origin->store, gec_bert_weights(bert), err);
    gec_bert_free(bert);
    return ok;
}

// XLM-R cuts other languages finer than English, and a tagger's time grows with its pieces.
static bool count_pieces_per_word(GecRun *run, GecError *err)
{
    enum { MAX_SAMPLED = 200, N_MARKS = 2 };
    GecBertOrigin *origin = &run->origins->bert;
    GecPairs dev = run->data->dev;
    double n_pieces = 0, n_words = 0;
    for (size_t i = 0; i < dev.count; i += 1 + dev.count / MAX_SAMPLED) {
        GecWordPieces pieces;
        if (!gec_vocab_encode_words(origin->vocab, dev.items[i].source, gec_bert_max_pieces(&origin->shape),
                                    run->env->arena, &pieces, err))
            return false;
        n_pieces += pieces.ids.count - N_MARKS;
        n_words += pieces.n_words;
    }
    origin->pieces_per_word = n_words ? n_pieces / n_words : 0;
    return true;
}

static bool describe_bert(GecRun *run, bool may_download, GecError *err)
{
    GecBertOrigin *origin = &run->origins->bert;
    bool ok;
    if (run->origins->init &&
        gec_bert_is_stored(run->origins->init)) { // its fusion weights suit that BERT alone
        if (run->config->bert.is_switched_off)
            return gec_fail(err, "%s reads BERT, so bert.enabled cannot be false",
                            gec_store_path(run->origins->init));
        origin->store = run->origins->init;
        ok = (origin->vocab = gec_bert_store_describe(run->origins->init, &origin->shape, err));
    } else if (strcmp(run->config->bert.model, "new") == 0) {
        ok = describe_new_bert(run, err);
    } else {
        ok = describe_published_bert(run, may_download, err);
    }
    if (run->config->ged.enabled) {
        bool detects_types = run->config->ged.labels == CONFIG_LABELS_TYPES;
        origin->has_other_labels = origin->store && origin->shape.detects_types != detects_types;
        origin->shape.detects_types = detects_types;
    }
    run->origins->shape.bert_width = origin->shape.width;
    return (ok && count_weights(origin, run->env->device, err) &&
            (origin->is_remote || (set_bert_digest(run, err) &&
                                   (!run->config->tagger.enabled || count_pieces_per_word(run, err))))) ||
           gec_fail_within(err, "bert.model");
}

static bool check_frozen_layers(const GecRun *run, const char *section, bool is_enabled, int n_frozen,
                                GecError *err)
{
    return !is_enabled || n_frozen <= run->origins->bert.shape.n_layers ||
           gec_fail(err, "%s.frozen_layers is %d, but BERT has %d layers", section, n_frozen,
                    run->origins->bert.shape.n_layers);
}

bool gec_run_choose_fusion(GecRun *run, GecError *err)
{
    const GecConfig *config = run->config;
    bool wants_adding = config->model.fusion == CONFIG_FUSION_ADD,
         is_auto = config->model.fusion == CONFIG_FUSION_AUTO;
    if (run->origins->bert.store)
        return is_auto || wants_adding == run->origins->shape.adds_bert ||
               gec_fail(err, "%s has another model.fusion than the config; set it to auto",
                        config->model.init);
    bool is_trained_plain = config->model.init || gec_run_pretrains(run) || !gec_run_fuses_in(run, 1);
    // A run of 0.3.0 has no such key, and averaged.
    const json_t *earlier = run->earlier_settings;
    bool has_averaged = json_is_true(json_object_get(earlier, "bert.enabled")) &&
                        strcmp(gec_json_text(earlier, "model.fusion"), "add") != 0;
    run->origins->shape.adds_bert =
        run->origins->shape.bert_width && (is_auto ? is_trained_plain && !has_averaged : wants_adding);
    return true;
}

bool gec_run_find_bert(GecRun *run, bool may_download, GecError *err)
{
    const GecConfig *config = run->config;
    return (!(config->bert.enabled || (run->origins->init && gec_bert_is_stored(run->origins->init))) ||
            describe_bert(run, may_download, err)) &&
           check_frozen_layers(run, "mlm", config->mlm.enabled, config->mlm.frozen_layers, err) &&
           check_frozen_layers(run, "ged", config->ged.enabled, config->ged.frozen_layers, err) &&
           check_frozen_layers(run, "model", config->tagger.enabled, config->model.frozen_layers, err);
}

// The last stage before `stage` that tuned BERT, or NULL.
static const char *last_tuning_before(const GecConfig *config, const char *stage)
{
    if (config->ged.enabled && strcmp(stage, "train") == 0)
        return "ged";
    return config->mlm.enabled && strcmp(stage, "mlm") != 0 ? "mlm" : NULL;
}

// The head is loaded too, if it is of the kind that was stored.
static bool load_stored(const GecStore *store, bool has_other_labels, GecBert *bert, GecError *err)
{
    bool has_head = gec_bert_stored_head(store) == gec_bert_head(bert) &&
                    !(has_other_labels && gec_bert_head(bert) == GEC_BERT_GED_HEAD);
    return gec_weights_get(store, gec_bert_weights(bert), has_head ? NULL : gec_bert_first_of_head(bert),
                           false, err);
}

static bool load_tuned(const GecRun *run, const char *tuning, GecBert *bert, GecError *err)
{
    const char *path = gec_run_path(run, tuning, ".h5", err);
    GecStore *store = path ? gec_store_open(path, gec_bert_format, err) : NULL;
    bool ok = store && load_stored(store, gec_bert_shape(bert)->n_tags > 0, bert, err);
    gec_store_close(store);
    return ok;
}

static bool fill_bert(const GecRun *run, const char *stage, GecBert *bert, GecError *err)
{
    const GecBertOrigin *origin = &run->origins->bert;
    const char *tuning = last_tuning_before(run->config, stage);
    GecWeights *weights = gec_bert_weights(bert);
    GecParam *head = gec_bert_first_of_head(bert);
    bool is_new = !tuning && !origin->folder && !origin->store;
    if (!gec_weights_randomise(weights, is_new ? gec_weights_first(weights) : head,
                               gec_random_key(gec_run_key(run, stage, GEC_DRAW_WEIGHTS), 0), err))
        return false;
    if (tuning)
        return load_tuned(run, tuning, bert, err);
    if (origin->folder)
        return (gec_weight_files_check_stamp(origin->folder, origin->stamp, err) &&
                gec_bert_folder_load(origin->folder, bert, err));
    return is_new || load_stored(origin->store, origin->has_other_labels, bert, err);
}

static GecBert *open_bert(const GecRun *run, const char *stage, const GecBertShape *shape, GecBertHead head,
                          GecError *err)
{
    GecBert *bert = gec_bert_new(run->env->device, shape, head, err);
    if (bert && fill_bert(run, stage, bert, err))
        return bert;
    gec_bert_free(bert);
    return NULL;
}

GecBert *gec_run_open_bert(const GecRun *run, const char *stage, GecBertHead head, GecError *err)
{
    return open_bert(run, stage, &run->origins->bert.shape, head, err);
}

GecBert *gec_run_open_tagger_bert(const GecRun *run, int n_tags, GecError *err)
{
    GecBertShape shape = run->origins->bert.shape;
    shape.n_tags = n_tags;
    shape.detects_types = false;
    return open_bert(run, "train", &shape, GEC_BERT_GED_HEAD, err);
}
