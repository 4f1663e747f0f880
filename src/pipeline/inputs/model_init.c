#include "pipeline/inputs/model_init.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "infer/model_file.h"
#include "io/folder.h"
#include "io/tensor_files.h"
#include "seq2seq/families/family.h"
#include "tagger/gector.h"
#include "tensor/stored_shapes.h"

const char *gec_run_init_folder(const GecRun *run, GecError *err)
{
    return gec_weight_files_check_stamp(run->origins->folder, run->origins->stamp, err) ? run->origins->folder
                                                                                        : NULL;
}

bool gec_run_kept_layers(const GecRun *run, GecKeptLayers *kept, GecError *err)
{
    const char *list = run->config->model.keep_decoder;
    *kept = (GecKeptLayers){0};
    for (const char *at = list; at && kept->count < GEC_MAX_LAYERS && isdigit((uint8_t)*at);) {
        char *end;
        long layer = strtol(at, &end, 10);
        kept->items[kept->count++] = (int)GEC_MIN(layer, INT_MAX);
        if (!*end)
            return true;
        at = end + strspn(end, ", ");
    }
    return !list ||
           gec_fail(err, "model.keep_decoder is '%s', but must list layers by number, as in 0,1", list);
}

static bool open_store(GecRun *run, GecModelKind wanted, GecError *err)
{
    const char *path = run->config->model.init;
    GecModelKind kind;
    return (run->origins->init = gec_store_open(path, gec_model_format, err)) &&
           gec_store_verify(run->origins->init, err) && gec_stored_kind(run->origins->init, &kind, err) &&
           (kind == wanted || gec_fail(err, "%s is a %s model, but the config trains a %s model", path,
                                       gec_model_kind_names[kind], gec_model_kind_names[wanted]));
}

static bool open_stored(GecRun *run, GecDigest *digest, GecError *err)
{
    const char *path = run->config->model.init;
    GecTransformer *model = NULL;
    GecVocab *vocab = NULL;
    bool ok = open_store(run, GEC_MODEL_SEQ2SEQ, err) &&
              gec_stored_transformer_shape(run->origins->init, &run->origins->shape, err) &&
              (model = gec_transformer_declare(run->env->device, &run->origins->shape, err)) &&
              gec_store_holds(run->origins->init, gec_transformer_weights(model), err) &&
              (vocab = gec_stored_vocab(run->origins->init, err)) &&
              (gec_vocab_size(vocab) == run->origins->shape.vocab_size ||
               gec_fail(err, "%s is damaged: its parts are from different models", path)) &&
              gec_digest_file(path, digest, err);
    gec_transformer_free(model);
    gec_vocab_free(vocab);
    run->origins->shape.bert_width = 0;
    return ok;
}

static bool digest_weights(const char *folder, GecDigest *digest, GecError *err)
{
    GecTensorFiles *files = gec_tensor_files_open(folder, err);
    bool ok = files && gec_tensor_files_digest(files, digest, err);
    gec_tensor_files_close(files);
    return ok;
}

static bool digest_folder(const char *folder, bool with_tokenizer, GecDigest *digest, GecError *err)
{
    static const char *const FILES[] = {"config.json", "weights",        "vocab.json",           "merges.txt",
                                        "vocab.txt",   "tokenizer.json", "tokenizer_config.json"};
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < GEC_COUNT(FILES); i++) {
        GecPath path;
        GecDigest part = {0};
        bool counts =
            gec_folder_has(folder, FILES[i]) && (with_tokenizer || strcmp(FILES[i], "tokenizer.json") != 0);
        ok = strcmp(FILES[i], "weights") == 0
                 ? digest_weights(folder, &part, err)
                 : !counts || (gec_path_format(&path, err, "%s/%s", folder, FILES[i]) &&
                               gec_digest_file(path.text, &part, err));
        gec_hasher_add_text(hasher, part.hex);
    }
    GecPath path;
    GecDigest pieces;
    if (ok && gec_folder_has(folder, "spiece.model") &&
        (ok = gec_path_format(&path, err, "%s/spiece.model", folder) &&
              gec_digest_file(path.text, &pieces, err)))
        gec_hasher_add_text(hasher, pieces.hex);
    *digest = gec_hasher_finish(hasher);
    return ok;
}

// Transformers shares the hub's cache, and adds a tokenizer.json that is not read beside another vocabulary.
// A run of 0.3.0 counted that file, and goes on as it began.
static bool set_folder_digest(GecRun *run, const char *folder, GecError *err)
{
    bool is_spare = gec_folder_has(folder, "tokenizer.json") &&
                    (gec_folder_has(folder, "vocab.json") || gec_folder_has(folder, "vocab.txt") ||
                     gec_folder_has(folder, "spiece.model"));
    const char *earlier = gec_json_text(json_object_get(run->earlier_settings, "model.init"), "sha256");
    GecDigest digest, counted;
    if (!digest_folder(folder, !is_spare, &digest, err))
        return false;
    if (is_spare && *earlier && strcmp(earlier, digest.hex) != 0) {
        if (!digest_folder(folder, true, &counted, err))
            return false;
        digest = strcmp(earlier, counted.hex) == 0 ? counted : digest;
    }
    return gec_run_set_digest(run, "model.init", digest, err);
}

static bool describe_folder(GecRunOrigins *origins, const char *folder, GecDevice *device, GecError *err)
{
    const GecFamily *family = origins->family;
    GecVocab *vocab = NULL;
    bool ok =
        family->read_shape(folder, device, &origins->shape, err) &&
        (family->needs_training || (vocab = family->make_vocab(folder, &origins->shape, (GecWords){0}, err)));
    gec_vocab_free(vocab);
    return ok;
}

// For a dry run, which downloads nothing.
static GecTransformerShape guess_shape(const char *name, const GecFamily *family)
{
    GecTransformerShape shape = family->base_shape();
    if (strcasestr(name, "large")) {
        shape.n_encoder_layers = shape.n_decoder_layers *= 2;
        shape.width = 1024;
        shape.n_heads = 16;
        shape.ffn_width = 4096;
    }
    fprintf(stderr, "model.init: %s is not downloaded yet, so its shape is a guess\n", name);
    return shape;
}

static bool keep_layers(GecRun *run, GecError *err)
{
    GecKeptLayers kept;
    if (!gec_run_kept_layers(run, &kept, err))
        return false;
    for (int n = 0; n < kept.count; n++)
        if (kept.items[n] >= run->origins->shape.n_decoder_layers)
            return gec_fail(err, "model.keep_decoder names layer %d, but those of %s are 0 to %d",
                            kept.items[n], run->config->model.init, run->origins->shape.n_decoder_layers - 1);
    run->origins->shape.n_decoder_layers = kept.count ? kept.count : run->origins->shape.n_decoder_layers;
    return true;
}

static bool check_config_agrees(const GecRun *run, GecError *err)
{
    const GecModelSection *model = &run->config->model;
    const GecTransformerShape *shape = &run->origins->shape;
    const struct {
        const char *key;
        int found, wanted;
    } sizes[] = {
        {"encoder_layers", shape->n_encoder_layers, model->encoder_layers},
        {"decoder_layers", shape->n_decoder_layers, model->decoder_layers},
        {"width", shape->width, model->width},
        {"heads", shape->n_heads, model->heads},
        {"ffn", shape->ffn_width, model->ffn},
    };
    for (size_t i = 0; i < GEC_COUNT(sizes); i++)
        if (sizes[i].wanted && sizes[i].found != sizes[i].wanted)
            return gec_fail(err,
                            "%s has model.%s = %d, but the config has %d; set them alike, or set it to 0 and "
                            "model.arch to auto",
                            model->init, sizes[i].key, sizes[i].found, sizes[i].wanted);
    if (model->tie != CONFIG_TIE_AUTO && (GecTying)model->tie != shape->tying)
        return gec_fail(err, "%s has another model.tie than the config; set it to auto", model->init);
    return model->frozen_layers <= shape->n_encoder_layers ||
           gec_fail(err, "model.frozen_layers is %d, but %s has %d encoder layers", model->frozen_layers,
                    model->init, shape->n_encoder_layers);
}

static bool open_init(GecRun *run, bool may_download, GecError *err)
{
    const char *name = run->config->model.init;
    GecDigest digest;
    GecPretrained found;
    if (gec_names_model_file(name))
        return open_stored(run, &digest, err) && gec_run_set_digest(run, "model.init", digest, err);
    if (!gec_pretrained_find(name, may_download, &found, err))
        return false;
    if (!(run->origins->family = gec_family_of(&found)))
        return gec_fail(err, "%s is a %s model, which can only be fused in; name it as bert.model", name,
                        found.model_type.text);
    GecRunOrigins *origins = run->origins;
    if (!found.is_local) {
        origins->shape = guess_shape(name, origins->family);
        return gec_pretrained_check_remote(name, err);
    }
    return (origins->folder = gec_arena_printf(run->env->arena, err, "%s", found.folder.text)) &&
           gec_weight_files_stamp(origins->folder, &origins->stamp, err) &&
           describe_folder(origins, origins->folder, run->env->device, err) &&
           set_folder_digest(run, origins->folder, err);
}

static bool open_tagger(GecRun *run, GecError *err)
{
    const char *path = run->config->model.init;
    GecDigest digest;
    if (!gec_names_model_file(path) || gec_is_gector_file(path))
        return gec_fail(err, "a tagger goes on only from a model.h5, which gectrain convert --to h5 makes of "
                             "a GECToR checkpoint; name a new tagger's encoder as bert.model");
    return open_store(run, GEC_MODEL_TAGGER, err) && gec_digest_file(path, &digest, err) &&
           gec_run_set_digest(run, "model.init", digest, err);
}

bool gec_run_find_shape(GecRun *run, bool may_download, GecError *err)
{
    const GecConfig *config = run->config;
    const GecModelSection *model = &config->model;
    if (config->tagger.enabled)
        return !model->init || open_tagger(run, err) || gec_fail_within(err, "model.init");
    if (model->init)
        return (open_init(run, may_download, err) && keep_layers(run, err) &&
                check_config_agrees(run, err)) ||
               gec_fail_within(err, "model.init");
    run->origins->shape = (GecTransformerShape){.n_encoder_layers = model->encoder_layers,
                                                .n_decoder_layers = model->decoder_layers,
                                                .width = model->width,
                                                .n_heads = model->heads,
                                                .ffn_width = model->ffn,
                                                .vocab_size = config->vocab.size,
                                                .tying = (GecTying)model->tie};
    return gec_transformer_shape_check(&run->origins->shape, err) ||
           gec_fail_within(err, "%s: [model]", config->path);
}

bool gec_run_count_weights(GecRun *run, GecError *err)
{
    if (run->config->tagger.enabled)
        return true;
    GecTransformer *model = gec_transformer_declare(run->env->device, &run->origins->shape, err);
    if (!model)
        return false;
    run->origins->counts = gec_transformer_count(model);
    gec_transformer_free(model);
    return true;
}
