// The expected pieces are those that Transformers gives.
#include "bert/families.h"
#include "data/vocab/wordpiece.h"
#include "support/support.h"

static GecVocab *read_with(const char *settings, const char *tokenizer, GecError *err)
{
    run("rm -rf %1$s; mkdir %1$s", scratch_path("bert"));
    scratch_file("bert/vocab.txt",
                 "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nÜber\nüber\nuber\nschön\nschon\n中\n文\n中文\n");
    scratch_file("bert/tokenizer_config.json", settings);
    if (tokenizer)
        scratch_file("bert/tokenizer.json", tokenizer);
    return gec_bert_families->read_vocab(scratch_path("bert"), 99, err);
}

static const char *pieces_of(GecVocab *vocab)
{
    GecError err;
    GecIds ids;
    const char *text = "";
    assert_ok(gec_vocab_encode(vocab, "Über schön 中文", test_arena(), &ids, &err));
    for (int i = 1; i + 1 < ids.count; i++)
        text = format("%s%s%s", text, i > 1 ? " " : "", gec_wordpiece_piece(vocab, ids.items[i]));
    gec_vocab_free(vocab);
    return text;
}

static void settings_are_honoured_and_exported(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"{}", NULL, "uber schon 中 文"},
        {"{\"do_lower_case\": true, \"strip_accents\": false}", NULL, "über schön 中 文"},
        {"{\"do_lower_case\": false, \"strip_accents\": true}", NULL, "[UNK] schon 中 文"},
        {"{\"do_lower_case\": false, \"tokenize_chinese_chars\": false}", NULL, "Über schön 中文"},
        {"{}", "{\"normalizer\": {\"lowercase\": false, \"strip_accents\": null}}", "Über schön 中 文"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GecError err;
        GecVocab *vocab = read_with(cases[i][0], cases[i][1], &err);
        assert_ok(vocab && gec_bert_families->write_vocab(vocab, scratch_path(""), &err));
        assert_string_equal(pieces_of(vocab), cases[i][2]);
        assert_ok(vocab = gec_bert_families->read_vocab(scratch_path(""), 99, &err));
        assert_string_equal(pieces_of(vocab), cases[i][2]);
    }
}

static void other_settings_are_refused(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"{\"tokenizer_class\": \"BertJapaneseTokenizer\"}", NULL, "BertJapaneseTokenizer"},
        {"{\"never_split\": [\"a\"]}", NULL, "never_split"},
        {"{\"added_tokens_decoder\": {\"13\": {\"content\": \"<gec>\", \"special\": false}}}", NULL,
         "added token '<gec>'"},
        {"{}", "{\"added_tokens\": [{\"content\": \"<gec>\"}]}", "added token '<gec>'"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GecError err;
        assert_null(read_with(cases[i][0], cases[i][1], &err));
        assert_contains(err.message, cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_are_honoured_and_exported),
        cmocka_unit_test(other_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
