#include "seq2seq/corrector.h"

#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/lines.h"
#include "bert/files.h"
#include "io/hub.h"
#include "io/stored_shapes.h"
#include "io/weights_file.h"
#include "seq2seq/bart.h"
#include "seq2seq/description.h"
#include "seq2seq/pretrained.h"

const GecStoreFormat gec_model_format = {"model", 3};

void gec_corrector_free(GecCorrector *corrector)
{
    if (!corrector)
        return;
    gec_transformer_free(corrector->transformer);
    gec_vocab_free(corrector->vocab);
    gec_bert_free(corrector->bert);
    gec_wordpiece_free(corrector->wordpiece);
    json_decref(corrector->training);
    free(corrector);
}

int gec_corrector_vocab_size(const GecCorrector *corrector)
{
    return gec_transformer_shape(corrector->transformer)->n_pieces;
}

// The start and end marks are words too, where both sides have them. Words that BERT had no room for go with
// its last one.
static bool align_words(const GecVocab *vocab, GecWordPieces bert, GecArena *arena, GecExample *example,
                        GecError *err)
{
    GecIds source = example->source;
    GecWordStart *starts = GEC_NEW(arena, GecWordStart, bert.n_words + 1, err);
    if (!starts)
        return false;
    int first = source.items[0] == GEC_ID_START, count = 0;
    for (int at = first, word = 0; at < source.count - 1 && word < bert.n_words; at++) {
        if (at > first && !gec_vocab_starts_with_space(vocab, source.items[at]))
            continue;
        if (at && bert.first_piece[word] > 0)
            starts[count++] = (GecWordStart){at, bert.first_piece[word]};
        word++;
    }
    if (source.count > 1)
        starts[count++] = (GecWordStart){source.count - 1, bert.ids.count - 1};
    example->bert = bert.ids;
    example->word_starts = starts;
    example->n_word_starts = count;
    return true;
}

bool gec_corrector_encode(const GecCorrector *corrector, const char *text, GecArena *arena,
                          GecExample *example, GecError *err)
{
    *example = (GecExample){0};
    if (!gec_vocab_encode(corrector->vocab, text, arena, &example->source, err))
        return false;
    if (!corrector->bert)
        return true;
    int max_pieces = gec_bert_max_pieces(gec_bert_shape(corrector->bert));
    if (!gec_transformer_shape(corrector->transformer)->adds_bert)
        return gec_wordpiece_encode(corrector->wordpiece, text, max_pieces, arena, &example->bert, err);
    GecWordPieces pieces;
    return gec_wordpiece_encode_words(corrector->wordpiece, text, max_pieces, arena, &pieces, err) &&
           align_words(corrector->vocab, pieces, arena, example, err);
}

bool gec_corrector_digest(const GecCorrector *corrector, GecDigest *digest, GecError *err)
{
    GecHasher *hasher = gec_hasher_new(err);
    if (!hasher)
        return false;
    bool ok = gec_weights_hash(hasher, gec_transformer_weights(corrector->transformer), err) &&
              (!corrector->bert || gec_weights_hash(hasher, gec_bert_weights(corrector->bert), err));
    *digest = gec_hasher_finish(hasher);
    return ok;
}

bool gec_vocab_put(GecStoreWriter *writer, const GecVocab *vocab, GecError *err)
{
    size_t size_bytes;
    const void *bytes = gec_vocab_bytes(vocab, &size_bytes);
    return gec_store_put_bytes(writer, "vocab.model", bytes, size_bytes, err);
}

bool gec_corrector_save(const GecCorrector *corrector, const char *path, GecError *err)
{
    json_t *description = gec_corrector_describe(corrector);
    if (!description)
        return gec_fail(err, "out of memory");
    GecStoreWriter *writer = gec_store_create(path, gec_model_format, err);
    bool ok = writer && gec_store_put_json(writer, "corrector", description, err) &&
              gec_vocab_put(writer, corrector->vocab, err) &&
              gec_weights_put(writer, gec_transformer_weights(corrector->transformer), err) &&
              (!corrector->bert || gec_bert_put(writer, corrector->bert, corrector->wordpiece, err));
    json_decref(description);
    return gec_store_finish(writer, ok, err);
}

bool gec_stored_transformer_shape(const GecStore *store, GecTransformerShape *shape, GecError *err)
{
    json_t *description = gec_store_get_json(store, "corrector", err);
    bool ok =
        description && (gec_description_shape(description, shape, err) ||
                        gec_fail_blaming(err, "%s is damaged: %s", gec_store_path(store), err->message));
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

static bool load_parts(const GecStore *store, GecCorrector *corrector, GecError *err)
{
    const char *path = gec_store_path(store);
    GecTransformerShape shape;
    GecBertShape bert_shape = {0};
    json_t *description = gec_store_get_json(store, "corrector", err);
    bool ok = description && ((gec_description_shape(description, &shape, err) &&
                               gec_description_settings(description, corrector, err)) ||
                              gec_fail_blaming(err, "%s is damaged: %s", path, err->message));
    json_decref(description);
    if (!ok || !(corrector->vocab = gec_stored_vocab(store, err)) ||
        (shape.bert_width && !(corrector->wordpiece = gec_bert_store_describe(store, &bert_shape, err))))
        return false;
    if (gec_vocab_size(corrector->vocab) != shape.n_pieces || bert_shape.width != shape.bert_width)
        return gec_fail(err, "%s is damaged: its parts are from different models", path);

    GecDevice *device = corrector->device;
    if (shape.bert_width && !(corrector->bert = gec_bert_store_load(store, &bert_shape, device, err)))
        return false;
    GecTransformer *model = corrector->transformer = gec_transformer_declare(device, &shape, err);
    return model && gec_store_holds(store, gec_transformer_weights(model), err) &&
           gec_transformer_allocate(model, err) &&
           gec_weights_get(store, gec_transformer_weights(model), NULL, err);
}

bool gec_names_model_file(const char *model)
{
    return !gec_is_folder(model) &&
           (gec_file_exists(model) || (gec_has_extension(model) && !gec_names_hub_model(model)));
}

// A pipe is not looked into, since that would take its text.
static bool starts_as_hdf5(const char *path)
{
    static const char SIGNATURE[] = "\211HDF\r\n\032\n";
    char start[sizeof SIGNATURE] = {0};
    FILE *stream = gec_input_can_be_reread(path) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return false;
    bool is_read = fread(start, sizeof start - 1, 1, stream);
    fclose(stream);
    return is_read && strcmp(start, SIGNATURE) == 0;
}

bool gec_names_model(const char *name)
{
    if (!gec_names_model_file(name))
        return gec_is_folder(name) || gec_names_hub_model(name);
    const char *dot = strrchr(name, '.');
    return (dot && gec_choice_index(".h5|.hdf5", dot) >= 0) || starts_as_hdf5(name);
}

static bool load_file(const char *path, GecCorrector *corrector, GecError *err)
{
    GecStore *store = gec_store_open(path, gec_model_format, err);
    bool ok = store && load_parts(store, corrector, err);
    gec_store_close(store);
    return ok;
}

static bool load_bart(const char *model, bool may_download, GecCorrector *corrector, GecError *err)
{
    GecPretrained found;
    if (!gec_pretrained_find(model, may_download, &found, err))
        return false;
    if (!found.is_local)
        return gec_fail(
            err, "%s is no file or folder, nor in the hub's cache; gectrain fetch downloads a hub model",
            model);
    if (found.family != GEC_FAMILY_BART)
        return gec_fail(err, "%s is a BERT, not a corrector; a config can train one from it", model);
    return gec_bart_open(found.folder.text, corrector, err);
}

static GecCorrector *load(const char *model, bool may_download, GecDevice *device, GecError *err)
{
    GecCorrector *corrector = calloc(1, sizeof *corrector);
    if (!corrector) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    corrector->device = device;
    if (gec_names_model_file(model) ? load_file(model, corrector, err)
                                    : load_bart(model, may_download, corrector, err))
        return corrector;
    gec_corrector_free(corrector);
    return NULL;
}

GecCorrector *gec_corrector_load(const char *model, GecDevice *device, GecError *err)
{
    return load(model, true, device, err);
}

GecCorrector *gec_corrector_open(const char *model, GecDevice *device, GecError *err)
{
    return load(model, false, device, err);
}
