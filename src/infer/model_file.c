#include "infer/model_file.h"

#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/lines.h"
#include "base/parallel.h"
#include "bert/files.h"
#include "infer/model_description.h"
#include "io/folder.h"
#include "io/hub.h"
#include "seq2seq/families/family.h"
#include "tagger/gector.h"
#include "tensor/stored_shapes.h"
#include "tensor/weights_file.h"

const GecStoreFormat gec_model_format = {"model", 3};
static const char SPELLINGS[] = "spellings";

static bool fail_as_damaged(const GecStore *store, GecError *err)
{
    return gec_fail_blaming(err, "%s is damaged: %s", gec_store_path(store), err->message);
}

static bool fail_as_mixed(const GecStore *store, GecError *err)
{
    return gec_fail(err, "%s is damaged: its parts are from different models", gec_store_path(store));
}

bool gec_vocab_put(GecStoreWriter *writer, const GecVocab *vocab, GecError *err)
{
    size_t size_bytes;
    const void *bytes = gec_vocab_bytes(vocab, &size_bytes);
    return gec_store_put_bytes(writer, "vocab.model", bytes, size_bytes, err);
}

static GecName member_folder(int member)
{
    return gec_name("members/%d/", member);
}

static bool put_seq2seq(GecStoreWriter *writer, const GecSeq2Seq *seq2seq, GecError *err)
{
    return gec_vocab_put(writer, seq2seq->vocab, err) &&
           gec_weights_put(writer, gec_transformer_weights(seq2seq->transformer), err) &&
           (!seq2seq->bert || gec_bert_put(writer, seq2seq->bert, seq2seq->bert_vocab, err));
}

static bool put_model(GecStoreWriter *writer, const GecModel *model, GecError *err)
{
    json_t *description = gec_json_made(gec_model_describe(model), err);
    bool ok = description && gec_store_put_json(writer, "corrector", description, err) &&
              (model->kind != GEC_MODEL_SEQ2SEQ || put_seq2seq(writer, &model->seq2seq, err)) &&
              (!model->spellings ||
               gec_store_put_bytes(writer, SPELLINGS, model->spellings, strlen(model->spellings), err)) &&
              (model->kind != GEC_MODEL_TAGGER || gec_tagger_put(writer, &model->tagger, err));
    json_decref(description);
    for (int m = 0; ok && m < model->n_members; m++) {
        gec_store_write_within(writer, member_folder(m));
        ok = put_model(writer, model->members[m], err);
    }
    return ok;
}

bool gec_model_file_save(const GecModel *model, const char *path, GecError *err)
{
    GecStoreWriter *writer = gec_store_create(path, gec_model_format, err);
    return gec_store_finish(writer, writer && put_model(writer, model, err), err);
}

bool gec_stored_kind(const GecStore *store, GecModelKind *kind, GecError *err)
{
    json_t *description = gec_store_get_json(store, "corrector", err);
    bool ok = description && (gec_description_kind(description, kind, err) || fail_as_damaged(store, err));
    json_decref(description);
    return ok;
}

bool gec_stored_transformer_shape(const GecStore *store, GecTransformerShape *shape, GecError *err)
{
    json_t *description = gec_store_get_json(store, "corrector", err);
    bool ok = description && (gec_description_shape(description, shape, err) || fail_as_damaged(store, err));
    json_decref(description);
    return ok;
}

GecVocab *gec_stored_vocab(const GecStore *store, GecError *err)
{
    size_t size_bytes;
    GecArena *arena = gec_arena_new(err);
    const char *bytes = arena ? gec_store_get_bytes(store, "vocab.model", arena, &size_bytes, err) : NULL;
    GecVocab *vocab = bytes ? gec_vocab_from_bytes(bytes, size_bytes, err) : NULL;
    if (bytes && !vocab)
        gec_error_prefix(err, "%s", gec_store_path(store));
    gec_arena_free(arena);
    return vocab;
}

typedef struct {
    const GecStore *store;
    GecTransformerShape shape;
    bool as_int8;
    GecSeq2Seq *seq2seq;
} Loading;

static bool load_weights(const Loading *loading, GecError *err)
{
    GecSeq2Seq *seq2seq = loading->seq2seq;
    GecBertShape bert_shape;
    if (loading->shape.bert_width) {
        if (!(seq2seq->bert_vocab = gec_bert_store_describe(loading->store, &bert_shape, err)))
            return false;
        if (bert_shape.width != loading->shape.bert_width)
            return fail_as_mixed(loading->store, err);
        if (!(seq2seq->bert =
                  gec_bert_store_load(loading->store, &bert_shape, loading->as_int8, seq2seq->device, err)))
            return false;
    }
    GecTransformer *transformer = seq2seq->transformer =
        gec_transformer_declare(seq2seq->device, &loading->shape, err);
    return transformer && gec_store_holds(loading->store, gec_transformer_weights(transformer), err) &&
           gec_transformer_allocate(transformer, err) &&
           gec_weights_get(loading->store, gec_transformer_weights(transformer), NULL, loading->as_int8, err);
}

// Parsing a large vocabulary takes about as long as reading the weights, so the two are done at once.
static bool load_half(void *job, size_t half, int thread, GecError *err)
{
    (void)thread;
    const Loading *loading = job;
    if (half)
        return load_weights(loading, err);
    return (loading->seq2seq->vocab = gec_stored_vocab(loading->store, err)) &&
           (gec_vocab_size(loading->seq2seq->vocab) == loading->shape.vocab_size ||
            fail_as_mixed(loading->store, err));
}

static bool load_spellings(const GecStore *store, GecModel *model, GecError *err)
{
    if (!gec_store_has(store, SPELLINGS))
        return true;
    GecArena *arena = gec_arena_new(err);
    const char *list = arena ? gec_store_get_bytes(store, SPELLINGS, arena, NULL, err) : NULL;
    bool ok = list && ((model->spellings = strdup(list)) || gec_fail(err, "out of memory"));
    gec_arena_free(arena);
    return ok;
}

static bool load_seq2seq(const GecStore *store, json_t *description, bool as_int8, GecModel *model,
                         GecError *err)
{
    Loading loading = {store, .as_int8 = as_int8, &model->seq2seq};
    if (!gec_description_shape(description, &loading.shape, err))
        return fail_as_damaged(store, err);
    return load_spellings(store, model, err) &&
           gec_parallel_for(model->seq2seq.device->is_gpu ? 1 : 2, 2, load_half, &loading, err);
}

static bool load_parts(GecStore *store, bool is_member, GecArithmetic arithmetic, GecModel *model,
                       GecError *err);

static bool load_members(GecStore *store, const json_t *description, bool as_int8, GecModel *model,
                         GecError *err)
{
    json_int_t count = json_integer_value(json_object_get(description, "members"));
    bool ok = (count > 0 && count <= GEC_MAX_COMBINED) ||
              gec_fail(err, "%s is damaged: it cannot combine %lld models", gec_store_path(store), count);
    for (int m = 0; ok && m < count; m++) {
        gec_store_read_within(store, member_folder(m));
        ok = (model->members[model->n_members++] = gec_model_new(model->seq2seq.device, err)) &&
             load_parts(store, true, as_int8 ? GEC_ARITHMETIC_INT8 : GEC_ARITHMETIC_UNROUNDED,
                        model->members[m], err);
    }
    return ok;
}

static bool load_parts(GecStore *store, bool is_member, GecArithmetic arithmetic, GecModel *model,
                       GecError *err)
{
    json_t *description = gec_store_get_json(store, "corrector", err);
    bool ok =
        description &&
        ((gec_description_kind(description, &model->kind, err) &&
          gec_description_settings(description, model, err) &&
          (!is_member || model->kind != GEC_MODEL_COMBINATION || gec_fail(err, "a member has members"))) ||
         fail_as_damaged(store, err));
    bool as_int8 = gec_takes_int8(arithmetic, model->decode.int8, model->seq2seq.device);
    if (ok && model->kind == GEC_MODEL_SEQ2SEQ)
        ok = load_seq2seq(store, description, as_int8, model, err);
    else if (ok && model->kind == GEC_MODEL_TAGGER)
        ok = gec_tagger_get(store, json_object_get(description, "tagger"), as_int8, model->seq2seq.device,
                            &model->tagger, err);
    else if (ok)
        ok = load_members(store, description, as_int8, model, err);
    json_decref(description);
    return ok;
}

bool gec_names_model_file(const char *name)
{
    return !gec_is_folder(name) &&
           (gec_file_exists(name) || (gec_has_extension(name) && !gec_names_hub_model(name)));
}

bool gec_names_model(const char *name)
{
    if (!gec_names_model_file(name))
        return gec_is_folder(name) || gec_hub_has_cached(name);
    const char *dot = strrchr(name, '.');
    return (dot && gec_choice_index(".h5|.hdf5|.th", dot) >= 0) || gec_file_is_store(name);
}

static bool load_file(const char *path, GecArithmetic arithmetic, GecModel *model, GecError *err)
{
    GecStore *store = gec_store_open(path, gec_model_format, err);
    bool ok = store && load_parts(store, false, arithmetic, model, err);
    gec_store_close(store);
    return ok;
}

static GecDecodeSettings imported_settings(GecModelKind kind)
{
    GecDecodeSettings decode = GEC_USUAL_DECODE;
    decode.margin = kind == GEC_MODEL_SEQ2SEQ ? GEC_SAFE_MARGIN : 0;
    decode.int8 = true;
    return decode;
}

// A folder that we wrote has our settings. Anybody else's seq2seq model is taken to have learnt from text as
// people type it.
static bool read_settings(const char *folder, GecModel *model, GecError *err)
{
    model->text_style.is_untokenized = model->kind == GEC_MODEL_SEQ2SEQ;
    model->decode = imported_settings(model->kind);
    json_t *config = gec_folder_read_json(folder, "config.json", false, err),
           *ours = json_object_get(config, "gectrain");
    bool ok = config && (!ours || gec_description_settings(ours, model, err) ||
                         gec_fail_within(err, "%s/config.json: gectrain", folder));
    json_decref(config);
    return ok;
}

static bool load_gector(const char *name, bool may_download, GecModel *model, GecError *err)
{
    GecDevice *device = model->seq2seq.device;
    GecPath folder;
    model->kind = GEC_MODEL_TAGGER;
    model->decode = imported_settings(model->kind);
    if (gec_is_gector_file(name) && !gec_is_folder(name))
        return gec_gector_read_file(name, may_download, device, &model->tagger, err);
    return gec_gector_read_folder(name, may_download, device, &model->tagger, &folder, err) &&
           read_settings(folder.text, model, err);
}

static bool load_pretrained(const char *name, bool may_download, GecModel *model, GecError *err)
{
    GecPretrained found;
    bool is_gector;
    if (!gec_find_if_gector(name, may_download, &is_gector, err))
        return false;
    if (is_gector)
        return load_gector(name, may_download, model, err);
    if (!gec_pretrained_find(name, may_download, &found, err))
        return false;
    if (!found.is_local)
        return gec_fail(
            err, "%s is no file or folder, nor in the hub's cache; gectrain fetch downloads a hub model",
            name);
    const GecFamily *family = gec_family_of(&found);
    if (!family || family->needs_training)
        return gec_fail(err, "%s is a BERT, not a corrector; a config can train one from it", name);
    const char *folder = found.folder.text;
    GecSeq2Seq *seq2seq = &model->seq2seq;
    GecTransformerShape shape;
    return family->read_shape(folder, seq2seq->device, &shape, err) &&
           gec_seq2seq_set_prefix(seq2seq, gec_known_prefix(name), err) &&
           read_settings(folder, model, err) &&
           (seq2seq->vocab = family->make_vocab(folder, &shape, (GecWords){0}, err)) &&
           (seq2seq->transformer = gec_transformer_new(seq2seq->device, &shape, err)) &&
           family->load(folder, seq2seq, &(GecKeptLayers){0}, &(int){0}, err);
}

GecModel *gec_model_file_read(const char *name, bool may_download, GecArithmetic arithmetic,
                              GecDevice *device, GecError *err)
{
    GecModel *model = gec_model_new(device, err);
    if (model && (!gec_names_model_file(name) ? load_pretrained(name, may_download, model, err)
                  : gec_is_gector_file(name)  ? load_gector(name, may_download, model, err)
                                              : load_file(name, arithmetic, model, err)))
        return model;
    gec_model_free(model);
    return NULL;
}

GecModel *gec_model_file_load(const char *name, GecDevice *device, GecError *err)
{
    return gec_model_file_read(name, true, GEC_ARITHMETIC_UNROUNDED, device, err);
}

GecModel *gec_model_file_open(const char *name, GecDevice *device, GecError *err)
{
    return gec_model_file_read(name, false, GEC_ARITHMETIC_UNROUNDED, device, err);
}
