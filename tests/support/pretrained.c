#include "support/pretrained.h"

#include "backend/device.h"
#include "base/random.h"
#include "base/utf8.h"
#include "bert/families.h"
#include "bert/files.h"
#include "data/vocab/wordpiece.h"
#include "infer/export.h"
#include "io/folder.h"

// Each value follows from its tensor's name, so tests can state what other programs compute from them.
static void fill(const GecWeights *weights)
{
    GecError err;
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next) {
        uint64_t key = 0;
        for (const char *letter = param->name; *letter; letter++)
            key = gec_random_key(key, (uint8_t)*letter);
        float *values = GEC_NEW(test_arena(), float, gec_param_count(param), &err);
        for (size_t i = 0; i < gec_param_count(param); i++)
            values[i] = gec_random_uniform(key, i) - (strstr(param->name, "gain") ? -0.5f : 0.5f);
        gec_param_write_rows(gec_weights_device(weights), param, 0, param->master.n_rows, values);
    }
}

void set_in_folder(const char *folder, const char *file, const char *key, const char *value)
{
    GecError err;
    json_t *object = gec_folder_read_json(folder, file, false, &err);
    assert_ok(object);
    if (value)
        json_object_set_new(object, key, json_loads(value, JSON_DECODE_ANY, NULL));
    else
        json_object_del(object, key);
    assert_ok(gec_folder_write_json(folder, file, object, &err));
}

static GecVocab *tiny_byte_bpe(void)
{
    static const char *const MERGED[] = {"Ġt", "he", "Ġthe", "go", "Ġgo", "'s", "aa", "<mask>"};
    GecError err;
    const char *folder = scratch_path("tiny-bpe");
    json_t *ids = json_pack("{si si si si}", "<s>", 0, "<pad>", 1, "</s>", 2, "<unk>", 3);
    for (int c = '!'; c < 256 + 68; c++) {
        char symbol[4] = {0};
        gec_utf8_put(c, symbol);
        if (c < 127 || (c > 160 && c != 173))
            json_object_set_new(ids, symbol, json_integer((json_int_t)json_object_size(ids)));
    }
    for (size_t i = 0; i < GEC_COUNT(MERGED); i++)
        json_object_set_new(ids, MERGED[i], json_integer((json_int_t)json_object_size(ids)));
    int size = (int)json_object_size(ids);
    assert_ok(gec_make_folders(folder, &err) && gec_folder_write_json(folder, "vocab.json", ids, &err));
    scratch_file("tiny-bpe/merges.txt", "#version: 0.2\nĠ t\nh e\nĠt he\ng o\nĠ go\n' s\na a\n");
    GecVocab *vocab = gec_vocab_read_folder(folder, size, &err);
    assert_ok(vocab);
    return vocab;
}

const char *tiny_bart_folder(const char *name)
{
    GecError err;
    const char *folder = scratch_path(name), *path = scratch_path("tiny-bart.h5");
    if (gec_is_folder(folder))
        return folder;
    GecSeq2Seq bart = {.device = gec_device_open("reference", 1, &err), .vocab = tiny_byte_bpe()};
    GecTransformerShape shape = {2,
                                 3,
                                 16,
                                 2,
                                 32,
                                 gec_vocab_size(bart.vocab),
                                 .tying = GEC_TIE_ALL,
                                 .uses_gelu = true,
                                 .learns_positions = true,
                                 .is_unscaled = true,
                                 .has_output_bias = true};
    assert_ok(bart.transformer = gec_transformer_new(bart.device, &shape, &err));
    fill(gec_transformer_weights(bart.transformer));
    assert_ok(
        gec_model_file_save(&(GecModel){.decode = {1, 1, .max_length_b = 1}, .seq2seq = bart}, path, &err));
    assert_ok(gec_export(path, GEC_EXPORT_WHOLE, folder, bart.device, &err));
    set_in_folder(folder, "config.json", "gectrain", NULL);
    gec_seq2seq_release(&bart);
    gec_device_close(bart.device);
    return folder;
}

// It frees the tokeniser.
static const char *write_bert_folder(const char *name, const char *model_type, GecVocab *vocab)
{
    GecError err;
    const char *folder = scratch_path(name);
    GecDevice *device = gec_device_open("reference", 1, &err);
    GecBertShape shape = {
        2, 16, 2, 32, 128, gec_vocab_size(vocab), 2, 1e-12, .family = gec_bert_family_index(model_type)};
    GecBert *bert = gec_bert_new(device, &shape, GEC_BERT_MLM_HEAD, &err);
    assert_ok(bert);
    fill(gec_bert_weights(bert));
    assert_ok(gec_make_folders(folder, &err) && gec_bert_folder_write(folder, bert, vocab, &err));
    gec_bert_free(bert);
    gec_vocab_free(vocab);
    gec_device_close(device);
    return folder;
}

const char *tiny_bert_folder(const char *name)
{
    GecError err;
    const char *pieces =
        "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nthe\nshe\nShe\ngo\n##es\ndo\ncafe\n.\n,\n'\n-\n";
    for (int c = 'a'; c <= 'z'; c++)
        pieces = format("%s%c\n##%c\n", pieces, c, c);
    return write_bert_folder(name, "bert", gec_wordpiece_from_text(pieces, false, &err));
}

const char *tiny_roberta_folder(const char *name)
{
    return write_bert_folder(name, "roberta", tiny_byte_bpe());
}
