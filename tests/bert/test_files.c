// Hugging Face folders, written here with values that say where each came from.
#include "support/support.h"

#include <stdio.h>

#include "backend/device.h"
#include "base/files.h"
#include "bert/files.h"

enum { WIDTH = 4, FFN = 6, N_PIECES = 7, N_POSITIONS = 8 };
static const char VOCAB[] = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nowl\n##s\n";

typedef struct {
    const char *name;
    int n_rows, n_cols; // 0 rows: a vector
} Tensor;

// Each tensor's values are 100 times its place in this list, plus their index.
static const Tensor TENSORS[] = {
    {"embeddings.word_embeddings.weight", N_PIECES, WIDTH},
    {"embeddings.position_embeddings.weight", N_POSITIONS, WIDTH},
    {"embeddings.token_type_embeddings.weight", 2, WIDTH},
    {"embeddings.LayerNorm.gamma", 0, WIDTH},
    {"embeddings.LayerNorm.beta", 0, WIDTH},
    {"encoder.layer.0.attention.self.query.weight", WIDTH, WIDTH},
    {"encoder.layer.0.attention.self.key.weight", WIDTH, WIDTH},
    {"encoder.layer.0.attention.self.value.weight", WIDTH, WIDTH},
    {"encoder.layer.0.attention.self.query.bias", 0, WIDTH},
    {"encoder.layer.0.attention.self.key.bias", 0, WIDTH},
    {"encoder.layer.0.attention.self.value.bias", 0, WIDTH},
    {"encoder.layer.0.attention.output.dense.weight", WIDTH, WIDTH},
    {"encoder.layer.0.attention.output.dense.bias", 0, WIDTH},
    {"encoder.layer.0.attention.output.LayerNorm.weight", 0, WIDTH},
    {"encoder.layer.0.attention.output.LayerNorm.bias", 0, WIDTH},
    {"encoder.layer.0.intermediate.dense.weight", FFN, WIDTH},
    {"encoder.layer.0.intermediate.dense.bias", 0, FFN},
    {"encoder.layer.0.output.dense.weight", WIDTH, FFN},
    {"encoder.layer.0.output.dense.bias", 0, WIDTH},
    {"encoder.layer.0.output.LayerNorm.gamma", 0, WIDTH},
    {"encoder.layer.0.output.LayerNorm.beta", 0, WIDTH},
};

static void write_weights(const char *path, const char *prefix, size_t n_tensors)
{
    float values[1024];
    int count = 0;
    const char *header = "{\"__metadata__\":{}";
    for (size_t t = 0; t < n_tensors; t++) {
        Tensor tensor = TENSORS[t];
        int first = count, size = GEC_MAX(tensor.n_rows, 1) * tensor.n_cols;
        for (int i = 0; i < size; i++)
            values[count++] = (float)(100 * t + i);
        header = format("%s,\"%s%s\":{\"dtype\":\"F32\",\"shape\":[%s%d],\"data_offsets\":[%d,%d]}", header,
                        prefix, tensor.name, tensor.n_rows ? format("%d,", tensor.n_rows) : "", tensor.n_cols,
                        4 * first, 4 * count);
    }
    FILE *file = fopen(path, "w");
    fwrite(&(uint64_t){strlen(header) + 1}, 8, 1, file);
    fprintf(file, "%s}", header);
    fwrite(values, sizeof *values, count, file);
    fclose(file);
}

static const char *write_folder(const char *prefix, size_t n_tensors, const char *more_config,
                                const char *vocab)
{
    GecError err;
    assert_ok(gec_make_folders(scratch_path("bert"), &err));
    scratch_file("bert/config.json",
                 format("{\"num_hidden_layers\": 1, \"hidden_size\": 4, \"num_attention_heads\": 2, "
                        "\"intermediate_size\": 6, \"max_position_embeddings\": 8, \"vocab_size\": 7%s}",
                        more_config));
    scratch_file("bert/vocab.txt", vocab);
    write_weights(scratch_path("bert/model.safetensors"), prefix, n_tensors);
    return scratch_path("bert");
}

// Gives the value at `index` of our tensor `name`, or the error.
static bool load_value(const char *folder, const char *name, int index, float *value, GecError *err)
{
    GecBertShape shape;
    GecDevice *device = gec_device_open("reference", 1, err);
    GecVocab *wordpiece = gec_bert_folder_describe(folder, &shape, err);
    GecBert *bert = wordpiece ? gec_bert_new(device, &shape, GEC_BERT_MLM_HEAD, err) : NULL;
    bool ok = bert && gec_bert_folder_load(folder, bert, err);
    if (ok)
        *value = ((float *)gec_weights_find(gec_bert_weights(bert), name)->master.data)[index];
    gec_bert_free(bert);
    gec_vocab_free(wordpiece);
    gec_device_close(device);
    return ok;
}

static void test_tensors_land_in_their_places(void **state)
{
    (void)state;
    const struct {
        const char *name;
        int index;
        float value;
    } places[] = {
        {"bert.embedding.pieces", 27, 27},
        {"bert.embedding.norm.gain", 1, 301},
        {"bert.0.self.query_key_value.weight", 15, 515},
        {"bert.0.self.query_key_value.weight", 16, 600},
        {"bert.0.self.query_key_value.weight", 47, 715},
        {"bert.0.self.query_key_value.bias", 9, 1001},
        {"bert.0.self_norm.gain", 0, 1300},
        {"bert.0.down.weight", 23, 1723},
        {"bert.0.ffn_norm.bias", 3, 2003},
    };
    GecError err;
    float value;
    for (int has_prefix = 0; has_prefix < 2; has_prefix++) {
        const char *folder = write_folder(has_prefix ? "bert." : "", GEC_COUNT(TENSORS), "", VOCAB);
        for (size_t i = 0; i < GEC_COUNT(places); i++) {
            assert_ok(load_value(folder, places[i].name, places[i].index, &value, &err));
            assert_near(value, places[i].value, 0);
        }
    }
}

static void assert_refused(const char *folder, const char *message)
{
    GecError err;
    float value;
    assert_false(load_value(folder, "mlm.bias", 0, &value, &err));
    assert_contains(err.message, message);
}

static void test_a_folder_that_does_not_fit_is_refused(void **state)
{
    (void)state;
    size_t all = GEC_COUNT(TENSORS);
    assert_refused(write_folder("", all, "", format("%sextra\n", VOCAB)),
                   "vocab.txt has 8 pieces, but the embeddings have 7 rows");
    assert_refused(write_folder("", all - 1, "", VOCAB), "encoder.layer.0.output.LayerNorm");
    assert_refused(write_folder("", all, ", \"model_type\": \"electra\"", VOCAB), "model_type is 'electra'");
    assert_refused(write_folder("", all, ", \"hidden_act\": \"relu\"", VOCAB), "hidden_act is 'relu'");
    assert_refused(write_folder("", all, ", \"type_vocab_size\": 3", VOCAB), "token_type_embeddings");
}

static void test_the_pieces_may_be_in_tokenizer_json_or_saved_by_any_editor(void **state)
{
    (void)state;
    const char *folder = write_folder("", GEC_COUNT(TENSORS), "",
                                      "\xEF\xBB\xBF[PAD]\r\n[UNK]\r\n[CLS]\r\n[SEP]\r\n[MASK]\r\nowl\r\n##s");
    scratch_file("bert/tokenizer.json", "{\"model\": {\"vocab\": {\"##s\": 6, \"[PAD]\": 0, \"[UNK]\": 1, "
                                        "\"[CLS]\": 2, \"[SEP]\": 3, \"[MASK]\": 4, \"owl\": 5}}}");
    for (int pass = 0; pass < 2; pass++) {
        GecError err;
        GecVocab *wordpiece = gec_bert_folder_describe(folder, &(GecBertShape){0}, &err);
        assert_ok(wordpiece);
        assert_string_equal(gec_vocab_text(wordpiece), VOCAB);
        gec_vocab_free(wordpiece);
        remove(scratch_path("bert/vocab.txt"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_tensors_land_in_their_places),
        cmocka_unit_test(test_a_folder_that_does_not_fit_is_refused),
        cmocka_unit_test(test_the_pieces_may_be_in_tokenizer_json_or_saved_by_any_editor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
