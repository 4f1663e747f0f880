#include "bert/files.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "bert/families.h"
#include "data/vocab/settings.h"
#include "io/folder.h"
#include "tensor/stored_shapes.h"
#include "tensor/weights_file.h"

const GecStoreFormat gec_bert_format = {"tuned BERT", 2};

json_t *gec_bert_shape_json(const GecBertShape *shape)
{
    const GecBertFamily *family = &gec_bert_families[shape->family];
    int n_rows = shape->n_positions + family->first_position;
    return json_pack("{ss si si si si si si si sf}", "model_type", family->model_type, "num_hidden_layers",
                     shape->n_layers, "hidden_size", shape->width, "num_attention_heads", shape->n_heads,
                     "intermediate_size", shape->ffn_width, "max_position_embeddings", n_rows, "vocab_size",
                     shape->vocab_size, "type_vocab_size", shape->n_types, "layer_norm_eps", shape->epsilon);
}

static bool shape_from_json(json_t *config, GecBertShape *shape, GecError *err)
{
    *shape = gec_bert_base_cased; // whose values are the defaults of the optional keys
    const char *type = json_string_value(json_object_get(config, "model_type")); // early BERTs state none
    int family = type ? gec_bert_family_index(type) : 0;
    if (family < 0)
        return gec_fail(err, "model_type is '%s', which is not an encoder like BERT or RoBERTa", type);
    shape->family = family;
    if (!gec_check_variant(config, "hidden_act", "gelu", err) ||
        !gec_check_variant(config, "position_embedding_type", "absolute", err))
        return false;
    if (!gec_json_unpack(config, err, "{si si si si si si s?i s?F}", "num_hidden_layers", &shape->n_layers,
                         "hidden_size", &shape->width, "num_attention_heads", &shape->n_heads,
                         "intermediate_size", &shape->ffn_width, "max_position_embeddings",
                         &shape->n_positions, "vocab_size", &shape->vocab_size, "type_vocab_size",
                         &shape->n_types, "layer_norm_eps", &shape->epsilon))
        return false;
    if (shape->n_positions > 0)
        shape->n_positions -= gec_bert_families[family].first_position;
    return gec_bert_shape_check(shape, err);
}

GecVocab *gec_bert_folder_describe(const char *folder, GecBertShape *shape, GecError *err)
{
    json_t *config = gec_folder_read_json(folder, "config.json", false, err);
    bool ok =
        config && (shape_from_json(config, shape, err) || gec_fail_within(err, "%s/config.json", folder));
    json_decref(config);
    return ok ? gec_bert_families[shape->family].read_vocab(folder, shape->vocab_size, err) : NULL;
}

bool gec_bert_is_stored(const GecStore *store)
{
    return gec_store_has(store, "bert/config");
}

GecVocab *gec_bert_store_describe(const GecStore *store, GecBertShape *shape, GecError *err)
{
    const char *path = gec_store_path(store), *text;
    GecArena *arena = gec_arena_new(err);
    json_t *config = arena ? gec_store_get_json(store, "bert/config", err) : NULL;
    GecVocab *bert_vocab = NULL;
    size_t size_bytes;
    if (config && (shape_from_json(config, shape, err) || gec_fail_within(err, "%s", path)) &&
        (text = gec_store_get_bytes(store, gec_bert_families[shape->family].vocab_entry, arena, &size_bytes,
                                    err))) {
        shape->detects_types = json_is_true(json_object_get(config, "detects_types"));
        shape->n_tags = (int)json_integer_value(json_object_get(config, "tags"));
        int normalizing = gec_normalizing_of_settings(config);
        bert_vocab = gec_bert_families[shape->family].vocab_from_bytes(text, size_bytes, normalizing, err);
    }
    json_decref(config);
    gec_arena_free(arena);
    return bert_vocab ? gec_vocab_if_it_fits(bert_vocab, shape->vocab_size, path, err) : NULL;
}

GecBertHead gec_bert_stored_head(const GecStore *store)
{
    if (gec_param_is_stored(store, &(GecParam){.name = "ged.bias"}))
        return GEC_BERT_GED_HEAD;
    return gec_param_is_stored(store, &(GecParam){.name = "mlm.bias"}) ? GEC_BERT_MLM_HEAD : GEC_BERT_NO_HEAD;
}

GecBert *gec_bert_store_load(const GecStore *store, const GecBertShape *shape, bool as_int8,
                             GecDevice *device, GecError *err)
{
    GecBert *bert = gec_bert_declare(device, shape, gec_bert_stored_head(store), err);
    GecWeights *weights = bert ? gec_bert_weights(bert) : NULL;
    if (bert && gec_store_holds(store, weights, err) && gec_weights_allocate(weights, err) &&
        gec_weights_get(store, weights, NULL, as_int8, err))
        return bert;
    gec_bert_free(bert);
    return NULL;
}

bool gec_bert_put(GecStoreWriter *writer, const GecBert *bert, const GecVocab *bert_vocab, GecError *err)
{
    size_t size_bytes;
    const void *bytes = gec_vocab_bytes(bert_vocab, &size_bytes);
    const GecBertShape *shape = gec_bert_shape(bert);
    json_t *more =
        gec_json_merged(gec_normalizing_json(gec_vocab_normalizing(bert_vocab)),
                        json_pack("{sb si}", "detects_types", shape->detects_types, "tags", shape->n_tags));
    json_t *config = gec_json_made(gec_json_merged(gec_bert_shape_json(shape), more), err);
    bool ok =
        config && gec_store_put_json(writer, "bert/config", config, err) &&
        gec_store_put_bytes(writer, gec_bert_families[shape->family].vocab_entry, bytes, size_bytes, err) &&
        gec_weights_put(writer, gec_bert_weights(bert), err);
    json_decref(config);
    return ok;
}
