// BERT's weights in a model.safetensors.
#include "bert/files.h"

#include <string.h>

#include "base/json.h"
#include "data/vocab.h"
#include "io/folder.h"
#include "io/foreign.h"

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
static const GecRename HEAD_NAMES[] = {
    {"mlm.transform", "cls.predictions.transform.dense", 0, 1},
    {"mlm.norm", "cls.predictions.transform.LayerNorm", 0, 1},
    {"mlm", "cls.predictions", 0, 1},
    {"ged", "classifier", 0, 1},
    {0},
};

static const GecRename ROBERTA_HEAD_NAMES[] = {
    {"mlm.transform", "lm_head.dense", 0, 1},
    {"mlm.norm", "lm_head.layer_norm", 0, 1},
    {"mlm", "lm_head", 0, 1},
    {"ged", "classifier", 0, 1},
    {0},
};

// Of the encoder's tensors, in a file that has a head too.
static const char *prefix_of(const GecBert *bert)
{
    return gec_bert_shape(bert)->is_roberta ? "roberta." : "bert.";
}

static void list_tensors(GecForeignList *list, const GecBert *bert, const char *prefix, bool with_head)
{
    static const char *const TABLES[][2] = {
        {"pieces", "word"}, {"places", "position"}, {"types", "token_type"}};
    const GecBertShape *shape = gec_bert_shape(bert);
    for (size_t i = 0; i < GEC_COUNT(TABLES); i++) {
        GecForeignTensor table = {
            gec_weights_find(list->weights, gec_scope("bert.embedding.%s", TABLES[i][0]).text),
            gec_scope("%sembeddings.%s_embeddings.weight", prefix, TABLES[i][1]), .is_matrix = true};
        if (shape->is_roberta && strcmp(TABLES[i][0], "places") == 0) {
            table.first_row = GEC_ROBERTA_FIRST_POSITION;
            table.n_rows = GEC_ROBERTA_FIRST_POSITION + shape->n_positions;
        }
        gec_foreign_add(list, table);
    }
    gec_foreign_add_layers(list, gec_scope("bert.embedding."), gec_scope("%sembeddings.", prefix),
                           NORM_NAMES);
    for (int n = 0; n < shape->n_layers; n++)
        gec_foreign_add_layers(list, gec_scope("bert.%d.", n), gec_scope("%sencoder.layer.%d.", prefix, n),
                               LAYER_NAMES);
    if (with_head)
        gec_foreign_add_layers(list, (GecScope){0}, (GecScope){0},
                               shape->is_roberta ? ROBERTA_HEAD_NAMES : HEAD_NAMES);
}

static bool with_folder(const char *folder, const GecBert *bert,
                        bool (*use)(const GecForeignList *, GecError *), GecError *err)
{
    GecForeignList list = gec_foreign_list(gec_bert_weights(bert));
    bool ok = gec_foreign_open(&list, folder, err);
    if (ok) {
        GecScope first = gec_scope("%sembeddings.word_embeddings.weight", prefix_of(bert));
        const char *mlm_bias = gec_bert_shape(bert)->is_roberta ? "lm_head.bias" : "cls.predictions.bias";
        list_tensors(&list, bert, gec_safetensors_has(list.file, first.text) ? prefix_of(bert) : "",
                     gec_bert_head(bert) == GEC_BERT_MLM_HEAD && gec_safetensors_has(list.file, mlm_bias));
    }
    ok = ok && use(&list, err);
    gec_foreign_list_free(&list);
    return ok;
}

bool gec_bert_folder_load(const char *folder, GecBert *bert, GecError *err)
{
    return with_folder(folder, bert, gec_foreign_read, err);
}

bool gec_bert_folder_check(const char *folder, const GecBertShape *shape, GecDevice *device, GecError *err)
{
    GecBert *bert = gec_bert_declare(device, shape, GEC_BERT_NO_HEAD, err);
    bool ok = bert && with_folder(folder, bert, gec_foreign_check, err);
    gec_bert_free(bert);
    return ok;
}

bool gec_bert_folder_digest(const char *folder, GecDigest *digest, GecError *err)
{
    GecForeignList list = {0};
    bool ok = gec_foreign_open(&list, folder, err) && gec_digest_file(list.path.text, digest, err);
    gec_foreign_list_free(&list);
    return ok;
}

static json_t *name_labels(const GecBertShape *shape)
{
    json_t *names = json_pack("{ss ss}", "0", "correct", "1", "wrong");
    for (int label = GEC_LABEL_FIRST_TYPE; label < gec_bert_ged_labels(shape); label++)
        names = gec_json_with_text(names, gec_scope("%d", label).text,
                                   gec_error_type_name(label - GEC_LABEL_FIRST_TYPE).text);
    return names;
}

static json_t *describe(const GecBert *bert)
{
    static const char *const CLASSES[] = {"Model", "ForMaskedLM", "ForTokenClassification"};
    const GecBertShape *shape = gec_bert_shape(bert);
    GecBertHead head = gec_bert_head(bert);
    GecScope class = gec_scope("%s%s", shape->is_roberta ? "Roberta" : "Bert", CLASSES[head]);
    json_t *config = json_pack("{s[s] ss}", "architectures", class.text, "hidden_act", "gelu");
    if (head == GEC_BERT_GED_HEAD)
        config = gec_json_merged(config, json_pack("{so}", "id2label", name_labels(shape)));
    return gec_json_merged(config, gec_bert_shape_json(shape));
}

static bool write_tokeniser(const char *folder, const GecWordPiece *wordpiece, GecError *err)
{
    const GecVocab *bpe = gec_wordpiece_bpe(wordpiece);
    const char *pieces = gec_wordpiece_text(wordpiece);
    return (bpe ? gec_vocab_write_folder(bpe, folder, err)
                : gec_folder_write(folder, "vocab.txt", pieces, strlen(pieces), err)) &&
           gec_folder_write_json(
               folder, "tokenizer_config.json",
               bpe ? json_pack("{ss sb}", "tokenizer_class", "RobertaTokenizer", "add_prefix_space", true)
                   : json_pack("{ss sb}", "tokenizer_class", "BertTokenizer", "do_lower_case",
                               gec_wordpiece_is_lower_case(wordpiece)),
               err);
}

bool gec_bert_folder_write(const char *folder, const GecBert *bert, const GecWordPiece *wordpiece,
                           GecError *err)
{
    GecForeignList list = gec_foreign_list(gec_bert_weights(bert));
    list_tensors(&list, bert, gec_bert_head(bert) == GEC_BERT_NO_HEAD ? "" : prefix_of(bert), true);
    bool ok = gec_foreign_write(&list, folder, err) &&
              gec_folder_write_json(folder, "config.json", describe(bert), err) &&
              write_tokeniser(folder, wordpiece, err);
    gec_foreign_list_free(&list);
    return ok;
}
