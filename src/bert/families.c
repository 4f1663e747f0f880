#include "bert/families.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "data/vocab/settings.h"
#include "data/vocab/wordpiece.h"
#include "io/folder.h"

static const GecRename BERT_HEAD_NAMES[] = {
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

GecVocab *gec_vocab_if_it_fits(GecVocab *vocab, int n_rows, const char *path, GecError *err)
{
    if (!vocab || gec_vocab_size(vocab) <= n_rows)
        return vocab;
    gec_error_set(err, "%s has %d pieces, but the embeddings have %d rows; they are from different models",
                  path, gec_vocab_size(vocab), n_rows);
    gec_vocab_free(vocab);
    return NULL;
}

// Newer releases of Transformers save no vocab.txt.
static GecVocab *read_tokeniser_json(const char *folder, int normalizing, GecError *err)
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
    GecVocab *vocab = ok ? gec_wordpiece_from_pieces(pieces, count, normalizing, err) : NULL;
    if (ok && !vocab)
        gec_error_prefix(err, "%s/tokenizer.json", folder);
    free((void *)pieces);
    json_decref(tokeniser);
    return vocab;
}

static GecVocab *read_wordpiece(const char *folder, int n_rows, GecError *err)
{
    bool is_listed = gec_folder_has(folder, "vocab.txt") || !gec_folder_has(folder, "tokenizer.json");
    GecPath path;
    json_t *settings =
        gec_tokenizer_settings_read(folder, "BertTokenizer|DistilBertTokenizer|ElectraTokenizer", err);
    bool ok =
        settings && gec_path_format(&path, err, "%s/%s", folder, is_listed ? "vocab.txt" : "tokenizer.json");
    int normalizing = gec_normalizing_of_settings(settings);
    json_decref(settings);
    if (!ok)
        return NULL;
    GecVocab *vocab = is_listed ? gec_wordpiece_read(path.text, normalizing, err)
                                : read_tokeniser_json(folder, normalizing, err);
    return gec_vocab_if_it_fits(vocab, n_rows, path.text, err);
}

static bool write_wordpiece(const GecVocab *vocab, const char *folder, GecError *err)
{
    const char *pieces = gec_vocab_text(vocab);
    return gec_folder_write(folder, "vocab.txt", pieces, strlen(pieces), err) &&
           gec_folder_write_json(folder, "tokenizer_config.json",
                                 gec_json_with_text(gec_normalizing_json(gec_vocab_normalizing(vocab)),
                                                    "tokenizer_class", "BertTokenizer"),
                                 err);
}

static GecVocab *if_it_has_mask(GecVocab *vocab, GecError *err)
{
    if (!vocab || gec_vocab_specials(vocab).mask >= 0)
        return vocab;
    gec_error_set(err, "no piece is <mask>, so this is not a RoBERTa vocabulary");
    gec_vocab_free(vocab);
    return NULL;
}

static GecVocab *wordpiece_from_bytes(const char *bytes, size_t size_bytes, int normalizing, GecError *err)
{
    (void)size_bytes;
    return gec_wordpiece_from_text(bytes, normalizing, err);
}

static GecVocab *roberta_from_bytes(const char *bytes, size_t size_bytes, int normalizing, GecError *err)
{
    (void)normalizing;
    return if_it_has_mask(gec_vocab_from_bytes(bytes, size_bytes, err), err);
}

static GecVocab *read_unigram(const char *folder, int n_rows, GecError *err)
{
    return gec_vocab_if_it_fits(gec_unigram_read_folder(folder, GEC_UNIGRAM_XLM_R, err), n_rows, folder, err);
}

static GecVocab *read_bpe(const char *folder, int n_rows, GecError *err)
{
    return if_it_has_mask(gec_vocab_read_folder(folder, n_rows, err), err);
}

static bool write_bpe(const GecVocab *vocab, const char *folder, GecError *err)
{
    return gec_vocab_write_folder(vocab, folder, err) &&
           gec_folder_write_json(
               folder, "tokenizer_config.json",
               json_pack("{ss sb}", "tokenizer_class", "RobertaTokenizer", "add_prefix_space", true), err);
}

const GecBertFamily gec_bert_families[] = {
    {"bert", "bert", "Bert", "cls.predictions", BERT_HEAD_NAMES, 0, gec_pretrained_find_with_wordpiece,
     "bert/vocab.txt", wordpiece_from_bytes, read_wordpiece, write_wordpiece},
    {"roberta", "roberta", "Roberta", "lm_head", ROBERTA_HEAD_NAMES, 2, gec_pretrained_find_with_bpe,
     "bert/vocab.model", roberta_from_bytes, read_bpe, write_bpe},
    {"xlm-roberta", "roberta", "XLMRoberta", "lm_head", ROBERTA_HEAD_NAMES, 2,
     gec_pretrained_find_with_unigram, "bert/vocab.model", roberta_from_bytes, read_unigram,
     gec_unigram_write_folder},
    {0},
};

int gec_bert_family_index(const char *model_type)
{
    for (int i = 0; gec_bert_families[i].model_type; i++)
        if (strcmp(model_type, gec_bert_families[i].model_type) == 0)
            return i;
    return -1;
}
