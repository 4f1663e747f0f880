// BERT's weights in a Hugging Face folder.
#include "bert/files.h"

#include <string.h>

#include "base/json.h"
#include "bert/families.h"
#include "io/folder.h"
#include "nn/embedding.h"

static const GecRename LAYER_NAMES[] = {
    {"self.query_key_value", "attention.self.query", 0, 3},
    {"self.query_key_value", "attention.self.key", 1, 3},
    {"self.query_key_value", "attention.self.value", 2, 3},
    {"self.out", "attention.output.dense", 0, 1},
    {"self_norm", "attention.output.LayerNorm", 0, 1},
    {"up", "intermediate.dense", 0, 1},
    {"down", "output.dense", 0, 1},
    {"ffn_norm", "output.LayerNorm", 0, 1},
    {0},
};
static const GecRename NORM_NAMES[] = {{"norm", "LayerNorm", 0, 1}, {0}};
static const GecBertFamily *family_of(const GecBert *bert)
{
    return &gec_bert_families[gec_bert_shape(bert)->family];
}

// Of the encoder's tensors, in a file that has a head too.
static GecName prefix_of(const GecBert *bert)
{
    return gec_name("%s.", family_of(bert)->encoder);
}

static void list_tensors(GecHfTensors *list, const GecBert *bert, const char *prefix, bool with_head)
{
    static const char *const TABLES[][2] = {
        {"pieces", "word"}, {GEC_POSITIONS_NAME, "position"}, {"types", "token_type"}};
    const GecBertShape *shape = gec_bert_shape(bert);
    for (size_t i = 0; i < GEC_COUNT(TABLES); i++) {
        GecHfTensor table = {
            gec_weights_find(list->weights, gec_name("bert.embedding.%s", TABLES[i][0]).text),
            gec_name("%sembeddings.%s_embeddings.weight", prefix, TABLES[i][1]), .is_matrix = true};
        if (strcmp(TABLES[i][0], GEC_POSITIONS_NAME) == 0) {
            table.first_row = family_of(bert)->first_position;
            table.n_rows = table.first_row + shape->n_positions;
        }
        gec_hf_tensors_add(list, table);
    }
    gec_hf_tensors_add_layers(list, gec_name("bert.embedding."), gec_name("%sembeddings.", prefix),
                              NORM_NAMES);
    for (int n = 0; n < shape->n_layers; n++)
        gec_hf_tensors_add_layers(list, gec_name("bert.%d.", n), gec_name("%sencoder.layer.%d.", prefix, n),
                                  LAYER_NAMES);
    if (with_head)
        gec_hf_tensors_add_layers(list, (GecName){0}, (GecName){0}, family_of(bert)->head_names);
}

void gec_bert_list_encoder(GecHfTensors *list, const GecBert *bert, const char *prefix)
{
    list_tensors(list, bert, prefix, false);
}

static bool with_folder(const char *folder, const GecBert *bert,
                        bool (*use)(const GecHfTensors *, GecError *), GecError *err)
{
    GecHfTensors list = gec_hf_tensors(gec_bert_weights(bert));
    bool ok = gec_hf_tensors_open(&list, folder, err);
    if (ok) {
        GecName first = gec_name("%sembeddings.word_embeddings.weight", prefix_of(bert).text);
        GecName mlm_bias = gec_name("%s.bias", family_of(bert)->mlm_head);
        list_tensors(&list, bert, gec_tensor_files_have(list.file, first.text) ? prefix_of(bert).text : "",
                     gec_bert_head(bert) == GEC_BERT_MLM_HEAD &&
                         gec_tensor_files_have(list.file, mlm_bias.text));
    }
    ok = ok && use(&list, err);
    gec_hf_tensors_free(&list);
    return ok;
}

bool gec_bert_folder_load(const char *folder, GecBert *bert, GecError *err)
{
    return with_folder(folder, bert, gec_hf_tensors_read, err);
}

bool gec_bert_folder_check(const char *folder, const GecBertShape *shape, GecDevice *device, GecError *err)
{
    GecBert *bert = gec_bert_declare(device, shape, GEC_BERT_NO_HEAD, err);
    bool ok = bert && with_folder(folder, bert, gec_hf_tensors_check, err);
    gec_bert_free(bert);
    return ok;
}

bool gec_bert_folder_digest(const char *folder, GecDigest *digest, GecError *err)
{
    GecHfTensors list = {0};
    bool ok = gec_hf_tensors_open(&list, folder, err) && gec_tensor_files_digest(list.file, digest, err);
    gec_hf_tensors_free(&list);
    return ok;
}

static json_t *name_labels(const GecBertShape *shape)
{
    json_t *names = json_pack("{ss ss}", "0", "correct", "1", "wrong");
    for (int label = GEC_LABEL_FIRST_TYPE; label < gec_bert_ged_labels(shape); label++)
        names = gec_json_with_text(names, gec_name("%d", label).text,
                                   gec_error_type_name(label - GEC_LABEL_FIRST_TYPE).text);
    return names;
}

static json_t *describe(const GecBert *bert)
{
    static const char *const CLASSES[] = {"Model", "ForMaskedLM", "ForTokenClassification"};
    const GecBertShape *shape = gec_bert_shape(bert);
    GecBertHead head = gec_bert_head(bert);
    GecName class = gec_name("%s%s", family_of(bert)->class_prefix, CLASSES[head]);
    json_t *config = json_pack("{s[s] ss}", "architectures", class.text, "hidden_act", "gelu");
    if (head == GEC_BERT_GED_HEAD)
        config = gec_json_merged(config, json_pack("{so}", "id2label", name_labels(shape)));
    return gec_json_merged(config, gec_bert_shape_json(shape));
}

bool gec_bert_folder_write(const char *folder, const GecBert *bert, const GecVocab *bert_vocab, GecError *err)
{
    GecHfTensors list = gec_hf_tensors(gec_bert_weights(bert));
    list_tensors(&list, bert, gec_bert_head(bert) == GEC_BERT_NO_HEAD ? "" : prefix_of(bert).text, true);
    bool ok = gec_hf_tensors_write(&list, folder, err) &&
              gec_folder_write_json(folder, "config.json", describe(bert), err) &&
              family_of(bert)->write_vocab(bert_vocab, folder, err);
    gec_hf_tensors_free(&list);
    return ok;
}
