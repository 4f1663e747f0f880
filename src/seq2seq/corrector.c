#include "seq2seq/corrector.h"

#include <stdlib.h>
#include <string.h>

#include "bert/files.h"
#include "io/weights_file.h"

const GecStoreFormat gec_model_format = {"model", 1};

static const char *const SHARING_NAMES[] = {"none", "decoder", "all"};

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

bool gec_corrector_encode(const GecCorrector *corrector, const char *text, GecArena *arena,
                          GecExample *example, GecError *err)
{
    *example = (GecExample){0};
    return gec_vocab_encode(corrector->vocab, text, arena, &example->source, err) &&
           (!corrector->bert || gec_wordpiece_encode(corrector->wordpiece, text,
                                                     gec_bert_max_pieces(gec_bert_shape(corrector->bert)),
                                                     arena, &example->bert, err));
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

json_t *gec_corrector_describe(const GecCorrector *corrector)
{
    const GecTransformerShape *shape = gec_transformer_shape(corrector->transformer);
    const GecDecodeSettings *decode = &corrector->decode;
    const GecLambdas *lambdas = &corrector->lambdas;
    return json_pack("{so so so sO?}", "architecture",
                     json_pack("{si si si si si si si ss}", "encoder_layers", shape->n_encoder_layers,
                               "decoder_layers", shape->n_decoder_layers, "width", shape->width, "heads",
                               shape->n_heads, "ffn", shape->ffn_width, "vocab_size", shape->n_pieces,
                               "bert_width", shape->bert_width, "tie", SHARING_NAMES[shape->sharing]),
                     "decode",
                     json_pack("{si si sf sf si}", "beam", decode->beam, "apd_max_gram", decode->apd_max_gram,
                               "length_penalty", decode->length_penalty, "max_length_a", decode->max_length_a,
                               "max_length_b", decode->max_length_b),
                     "lambdas",
                     corrector->is_swept ? json_pack("{sf sf sf}", "precision", lambdas->precision, "balance",
                                                     lambdas->balance, "recall", lambdas->recall)
                                         : json_null(),
                     "training", corrector->training);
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

static bool read_shape(json_t *description, GecTransformerShape *shape, GecError *err)
{
    json_error_t problem;
    const char *tie;
    if (json_unpack_ex(description, &problem, 0, "{s{si si si si si si si ss}}", "architecture",
                       "encoder_layers", &shape->n_encoder_layers, "decoder_layers", &shape->n_decoder_layers,
                       "width", &shape->width, "heads", &shape->n_heads, "ffn", &shape->ffn_width,
                       "vocab_size", &shape->n_pieces, "bert_width", &shape->bert_width, "tie", &tie))
        return gec_fail(err, "%s", problem.text);
    for (shape->sharing = 0; shape->sharing < GEC_COUNT(SHARING_NAMES); shape->sharing++)
        if (strcmp(tie, SHARING_NAMES[shape->sharing]) == 0)
            return gec_transformer_shape_check(shape, err);
    return gec_fail(err, "the way its embeddings are tied is unknown");
}

static bool read_settings(json_t *description, GecCorrector *corrector, GecError *err)
{
    json_error_t problem;
    json_t *stored_lambdas;
    GecDecodeSettings *decode = &corrector->decode;
    GecLambdas *lambdas = &corrector->lambdas;
    *lambdas = (GecLambdas){1, 1, 1};
    if (json_unpack_ex(description, &problem, 0, "{s{si si sF sF si} so sO}", "decode", "beam", &decode->beam,
                       "apd_max_gram", &decode->apd_max_gram, "length_penalty", &decode->length_penalty,
                       "max_length_a", &decode->max_length_a, "max_length_b", &decode->max_length_b,
                       "lambdas", &stored_lambdas, "training", &corrector->training))
        return gec_fail(err, "%s", problem.text);
    corrector->is_swept = !json_is_null(stored_lambdas);
    if (corrector->is_swept &&
        json_unpack_ex(stored_lambdas, &problem, 0, "{sF sF sF}", "precision", &lambdas->precision, "balance",
                       &lambdas->balance, "recall", &lambdas->recall))
        return gec_fail(err, "%s", problem.text);
    return true;
}

bool gec_stored_transformer_shape(const GecStore *store, GecTransformerShape *shape, GecError *err)
{
    json_t *description = gec_store_get_json(store, "corrector", err);
    bool ok = description && (read_shape(description, shape, err) ||
                              gec_fail_within(err, "%s is damaged", gec_store_path(store)));
    json_decref(description);
    return ok;
}

GecVocab *gec_stored_vocab(const GecStore *store, GecError *err)
{
    size_t size_bytes;
    GecArena *arena = gec_arena_new(err);
    const char *bytes = arena ? gec_store_get_bytes(store, "vocab.model", arena, &size_bytes, err) : NULL;
    GecVocab *vocab = bytes ? gec_vocab_from_bytes(bytes, size_bytes, err) : NULL;
    gec_arena_free(arena);
    return vocab;
}

static bool load_parts(const GecStore *store, GecCorrector *corrector, GecError *err)
{
    const char *path = gec_store_path(store);
    GecTransformerShape shape;
    GecBertShape bert_shape = {0};
    json_t *description = gec_store_get_json(store, "corrector", err);
    bool ok = description &&
              ((read_shape(description, &shape, err) && read_settings(description, corrector, err)) ||
               gec_fail_within(err, "%s is damaged", path));
    json_decref(description);
    if (!ok || !(corrector->vocab = gec_stored_vocab(store, err)) ||
        (shape.bert_width && !(corrector->wordpiece = gec_bert_store_describe(store, &bert_shape, err))))
        return false;
    if (gec_vocab_size(corrector->vocab) != shape.n_pieces || bert_shape.width != shape.bert_width)
        return gec_fail(err, "%s is damaged: its parts are from different models", path);

    if (shape.bert_width &&
        (!(corrector->bert = gec_bert_new(corrector->device, &bert_shape, GEC_BERT_NO_HEAD, err)) ||
         !gec_weights_get(store, gec_bert_weights(corrector->bert), NULL, err)))
        return false;
    return (corrector->transformer = gec_transformer_new(corrector->device, &shape, err)) &&
           gec_weights_get(store, gec_transformer_weights(corrector->transformer), NULL, err);
}

GecCorrector *gec_corrector_load(const char *path, GecDevice *device, GecError *err)
{
    GecCorrector *corrector = calloc(1, sizeof *corrector);
    if (!corrector) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    corrector->device = device;
    GecStore *store = gec_store_open(path, gec_model_format, err);
    bool ok = store && load_parts(store, corrector, err);
    gec_store_close(store);
    if (ok)
        return corrector;
    gec_corrector_free(corrector);
    return NULL;
}
