#include "bert/files.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "data/vocab.h"
#include "io/folder.h"
#include "io/stored_shapes.h"
#include "io/weights_file.h"

const GecStoreFormat gec_bert_format = {"tuned BERT", 2};

GecHubRequest gec_bert_hub_request(const char *model)
{
    static const char *const REQUIRED[] = {"config.json", "vocab.txt", "model.safetensors", NULL};
    static const char *const OPTIONAL[] = {"tokenizer_config.json", NULL};
    static const char *const NEWER[] = {"config.json", "tokenizer.json", "model.safetensors", NULL};
    bool is_newer = gec_folder_has(model, "tokenizer.json") && !gec_folder_has(model, "vocab.txt");
    return (GecHubRequest){.model = model, .required = is_newer ? NEWER : REQUIRED, .optional = OPTIONAL};
}

json_t *gec_bert_shape_json(const GecBertShape *shape)
{
    int n_rows = shape->n_positions + (shape->is_roberta ? GEC_ROBERTA_FIRST_POSITION : 0);
    return json_pack("{ss si si si si si si si sf}", "model_type", shape->is_roberta ? "roberta" : "bert",
                     "num_hidden_layers", shape->n_layers, "hidden_size", shape->width, "num_attention_heads",
                     shape->n_heads, "intermediate_size", shape->ffn_width, "max_position_embeddings", n_rows,
                     "vocab_size", shape->n_pieces, "type_vocab_size", shape->n_types, "layer_norm_eps",
                     shape->epsilon);
}

static bool shape_from_json(json_t *config, GecBertShape *shape, GecError *err)
{
    *shape = gec_bert_base_cased; // whose values are the defaults of the optional keys
    const char *type = json_string_value(json_object_get(config, "model_type")); // early BERTs state none
    shape->is_roberta = type && strcmp(type, "roberta") == 0;
    if (type && !shape->is_roberta && strcmp(type, "bert") != 0)
        return gec_fail(err, "model_type is '%s', but only 'bert' and 'roberta' are supported", type);
    if (!gec_check_variant(config, "hidden_act", "gelu", err) ||
        !gec_check_variant(config, "position_embedding_type", "absolute", err))
        return false;
    if (!gec_json_unpack(config, err, "{si si si si si si s?i s?F}", "num_hidden_layers", &shape->n_layers,
                         "hidden_size", &shape->width, "num_attention_heads", &shape->n_heads,
                         "intermediate_size", &shape->ffn_width, "max_position_embeddings",
                         &shape->n_positions, "vocab_size", &shape->n_pieces, "type_vocab_size",
                         &shape->n_types, "layer_norm_eps", &shape->epsilon))
        return false;
    if (shape->is_roberta && shape->n_positions > 0)
        shape->n_positions -= GEC_ROBERTA_FIRST_POSITION;
    return gec_bert_shape_check(shape, err);
}

// Frees the tokeniser if it could give an id that has no embedding.
static GecWordPiece *if_it_fits(GecWordPiece *wordpiece, const GecBertShape *shape, const char *path,
                                GecError *err)
{
    if (!wordpiece || gec_wordpiece_size(wordpiece) <= shape->n_pieces)
        return wordpiece;
    gec_error_set(err, "%s has %d pieces, but the embeddings have %d rows; they are from different models",
                  path, gec_wordpiece_size(wordpiece), shape->n_pieces);
    gec_wordpiece_free(wordpiece);
    return NULL;
}

// Newer releases of Transformers save no vocab.txt.
static GecWordPiece *read_tokeniser_json(const char *folder, bool lower_case, GecError *err)
{
    json_t *tokeniser = gec_folder_read_json(folder, "tokenizer.json", false, err), *id;
    json_t *ids = json_object_get(json_object_get(tokeniser, "model"), "vocab");
    size_t count = json_object_size(ids);
    const char *piece, **pieces = (const char **)calloc(count + 1, sizeof *pieces);
    bool ok = tokeniser && (pieces || gec_fail(err, "out of memory"));
    for (size_t i = 0; ok && i < count; i++)
        pieces[i] = "";
    json_object_foreach (ids, piece, id)
        if (ok && (ok = ((size_t)json_integer_value(id) < count && !strchr(piece, '\n')) ||
                        gec_fail(err, "%s/tokenizer.json does not number its pieces from 0", folder)))
            pieces[json_integer_value(id)] = piece;
    GecWordPiece *wordpiece = ok ? gec_wordpiece_from_pieces(pieces, count, lower_case, err) : NULL;
    if (ok && !wordpiece)
        gec_error_prefix(err, "%s/tokenizer.json", folder);
    free((void *)pieces);
    json_decref(tokeniser);
    return wordpiece;
}

GecWordPiece *gec_bert_folder_describe(const char *folder, GecBertShape *shape, GecError *err)
{
    bool is_listed = gec_folder_has(folder, "vocab.txt") || !gec_folder_has(folder, "tokenizer.json");
    GecPath path;
    json_t *config = gec_folder_read_json(folder, "config.json", false, err), *settings = NULL;
    bool ok = config &&
              (shape_from_json(config, shape, err) || gec_fail_within(err, "%s/config.json", folder)) &&
              (settings = gec_folder_read_json(folder, "tokenizer_config.json", true, err)) &&
              gec_path_format(&path, err, "%s/%s", folder, is_listed ? "vocab.txt" : "tokenizer.json");
    bool lower_case = !json_is_false(json_object_get(settings, "do_lower_case")); // Hugging Face's default
    json_decref(config);
    json_decref(settings);
    if (!ok)
        return NULL;
    if (shape->is_roberta)
        return gec_wordpiece_from_bpe(gec_vocab_read_folder(folder, shape->n_pieces, err), err);
    return if_it_fits(is_listed ? gec_wordpiece_read(path.text, lower_case, err)
                                : read_tokeniser_json(folder, lower_case, err),
                      shape, path.text, err);
}

static const char *vocabulary_entry(const GecBertShape *shape)
{
    return shape->is_roberta ? "bert/vocab.model" : "bert/vocab.txt";
}

bool gec_bert_is_stored(const GecStore *store)
{
    return gec_store_has(store, "bert/config");
}

GecWordPiece *gec_bert_store_describe(const GecStore *store, GecBertShape *shape, GecError *err)
{
    const char *path = gec_store_path(store), *text;
    GecArena *arena = gec_arena_new(err);
    json_t *config = arena ? gec_store_get_json(store, "bert/config", err) : NULL;
    GecWordPiece *wordpiece = NULL;
    if (config && (shape_from_json(config, shape, err) || gec_fail_within(err, "%s", path)) &&
        (text = gec_store_get_bytes(store, vocabulary_entry(shape), arena, NULL, err))) {
        shape->detects_types = json_is_true(json_object_get(config, "detects_types"));
        wordpiece =
            shape->is_roberta
                ? gec_wordpiece_from_bpe(gec_vocab_from_bytes(text, strlen(text), err), err)
                : gec_wordpiece_from_text(text, json_is_true(json_object_get(config, "do_lower_case")), err);
    }
    json_decref(config);
    gec_arena_free(arena);
    return if_it_fits(wordpiece, shape, path, err);
}

GecBertHead gec_bert_stored_head(const GecStore *store)
{
    if (gec_param_is_stored(store, &(GecParam){.name = "ged.bias"}))
        return GEC_BERT_GED_HEAD;
    return gec_param_is_stored(store, &(GecParam){.name = "mlm.bias"}) ? GEC_BERT_MLM_HEAD : GEC_BERT_NO_HEAD;
}

GecBert *gec_bert_store_load(const GecStore *store, const GecBertShape *shape, GecDevice *device,
                             GecError *err)
{
    GecBert *bert = gec_bert_declare(device, shape, gec_bert_stored_head(store), err);
    GecWeights *weights = bert ? gec_bert_weights(bert) : NULL;
    if (bert && gec_store_holds(store, weights, err) && gec_weights_allocate(weights, err) &&
        gec_weights_get(store, weights, NULL, err))
        return bert;
    gec_bert_free(bert);
    return NULL;
}

bool gec_bert_put(GecStoreWriter *writer, const GecBert *bert, const GecWordPiece *wordpiece, GecError *err)
{
    const char *text = gec_wordpiece_text(wordpiece);
    const GecBertShape *shape = gec_bert_shape(bert);
    json_t *more = json_pack("{sb sb}", "do_lower_case", gec_wordpiece_is_lower_case(wordpiece),
                             "detects_types", shape->detects_types);
    json_t *config = gec_json_made(gec_json_merged(gec_bert_shape_json(shape), more), err);
    bool ok = config && gec_store_put_json(writer, "bert/config", config, err) &&
              gec_store_put_bytes(writer, vocabulary_entry(shape), text, strlen(text), err) &&
              gec_weights_put(writer, gec_bert_weights(bert), err);
    json_decref(config);
    return ok;
}
