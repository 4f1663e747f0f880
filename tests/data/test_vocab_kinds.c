// Byte-level BPE, WordPiece and characters as a corrector's vocabulary.
#include "support/pretrained.h"

#include "base/random.h"
#include "data/vocab/vocab.h"
#include "data/vocab/wordpiece.h"

enum { BART_PIECES = 268 };
static const char *const SENTENCES[] = {"She goes , do n't she ?", "The Café", "我 们 去 学 校", "我们去"};
static const char WORD_PIECES[] =
    "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nshe\ngo\n##es\ndo\nn\n'\nt\nthe\ncafe\n,\n我\n";

static GecIds encode(const GecVocab *vocab, const char *text)
{
    GecError err;
    GecIds ids;
    assert_ok(gec_vocab_encode(vocab, text, test_arena(), &ids, &err));
    assert_string_equal(gec_vocab_decode(vocab, ids, test_arena(), &err), text);
    assert_int_equal(ids.items[ids.count - 1], GEC_ID_END);
    for (int i = ids.items[0] == GEC_ID_START; i < ids.count - 1; i++)
        assert_in_range(ids.items[i], GEC_N_SPECIAL_IDS, gec_vocab_size(vocab) - 1);
    return ids;
}

static GecVocab *byte_bpe(const char *folder)
{
    GecError err;
    GecVocab *vocab = gec_vocab_read_folder(folder, BART_PIECES, &err);
    assert_ok(vocab);
    return vocab;
}

static GecVocab *twinned(const GecVocab *wordpiece)
{
    GecError err;
    GecVocab *vocab = gec_vocab_from_wordpiece(wordpiece, SENTENCES, GEC_COUNT(SENTENCES), &err);
    assert_ok(vocab);
    return vocab;
}

static GecVocab *characters(int max_size)
{
    GecError err;
    GecVocab *vocab = gec_vocab_learn_characters(SENTENCES + 2, 2, max_size, &err);
    assert_ok(vocab);
    return vocab;
}

static void no_kind_loses_text_even_after_storage(void **state)
{
    (void)state;
    const char *const parts[] = {"the",
                                 "The",
                                 "goes",
                                 " ",
                                 " ",
                                 "\t",
                                 "</s>",
                                 "<mask>",
                                 "[SEP]",
                                 "##",
                                 "+",
                                 "'s",
                                 "我",
                                 "鑫",
                                 "é",
                                 "e\xCC\x81",
                                 "\xF0\x9F\x90\x99",
                                 "\xC2\xA0",
                                 "\xE2\x80\x8B",
                                 "\x01",
                                 "12",
                                 format("%0700d", 0)};
    GecError err;
    GecVocab *wordpiece = gec_wordpiece_from_text(WORD_PIECES, true, &err);
    GecVocab *vocabs[] = {byte_bpe(tiny_bart_folder("bart")), twinned(wordpiece), characters(1000)};
    for (size_t v = 0; v < GEC_COUNT(vocabs); v++) {
        size_t size_bytes;
        const void *bytes = gec_vocab_bytes(vocabs[v], &size_bytes);
        GecVocab *vocab = gec_vocab_from_bytes(bytes, size_bytes, &err);
        assert_ok(vocab);
        assert_int_equal(encode(vocab, "").count, v < 2 ? 2 : 1);
        GecRandom random = {.key = v};
        for (int trial = 0; trial < 500; trial++) {
            const char *text = "";
            for (int i = 0; i <= trial % 6; i++)
                text = format("%s%s", text, parts[gec_draw_below(&random, GEC_COUNT(parts))]);
            encode(vocab, text);
        }
        gec_vocab_free(vocab);
        gec_vocab_free(vocabs[v]);
    }
    gec_vocab_free(wordpiece);
}

static void assert_merges(const char *folder)
{
    enum { SPACE = 224, A = 68, THE = 262, GO = 263, SPACE_GO = 264, CLITIC = 265, AA = 266 };
    const int32_t expected[] = {GEC_ID_START, GO, CLITIC, SPACE, THE, SPACE_GO, SPACE, AA, A, GEC_ID_END};
    GecVocab *vocab = byte_bpe(folder);
    GecIds ids = encode(vocab, "go's  the go aaa");
    assert_int_equal(ids.count, GEC_COUNT(expected));
    assert_memory_equal(ids.items, expected, sizeof expected);
    gec_vocab_free(vocab);
}

static void byte_bpe_reads_alike_however_it_was_saved(void **state)
{
    (void)state;
    const char *folder = tiny_bart_folder("saved");
    assert_merges(folder);
    scratch_file("saved/merges.txt",
                 "\xEF\xBB\xBF#version: 0.2\r\nĠ t\r\nh e\r\nĠt he\r\ng o\r\nĠ go\r\n' s\r\na a");
    assert_merges(folder);
    scratch_file("saved/tokenizer.json", format("{\"model\": {\"vocab\": %s, \"merges\": [[\"Ġ\", \"t\"], "
                                                "\"h e\", \"Ġt he\", \"g o\", \"Ġ go\", \"' s\", \"a a\"]}}",
                                                read_file(scratch_path("saved/vocab.json"))));
    scratch_file("saved/tokenizer_config.json", "{\"model_max_length\": 1000000000000000019884624838656}");
    run("rm %s/vocab.json %s/merges.txt", folder, folder);
    assert_merges(folder);
}

static void wordpiece_gives_berts_pieces_and_keeps_case_and_spacing(void **state)
{
    (void)state;
    GecError err;
    GecVocab *wordpiece = gec_wordpiece_from_text(WORD_PIECES, true, &err);
    GecVocab *vocab = twinned(wordpiece);
    const char *text = "The Café , She goes do n't";
    GecIds ours = encode(vocab, text), berts;
    assert_ok(gec_vocab_encode_cut(wordpiece, text, 99, test_arena(), &berts, &err));
    assert_int_equal(ours.count, berts.count);
    for (int i = 0; i < ours.count; i++)
        assert_int_equal(gec_vocab_bert_id(vocab, ours.items[i]), berts.items[i]);
    gec_vocab_free(vocab);
    gec_vocab_free(wordpiece);
}

static void a_seen_character_is_one_piece(void **state)
{
    (void)state;
    GecVocab *vocab = characters(1000), *smallest = characters(261);
    assert_int_equal(encode(vocab, "学 校 我 们").count, 5);
    assert_int_equal(encode(vocab, "我去们").count, 4);
    assert_true(gec_vocab_knows(vocab, U'校'));
    assert_false(gec_vocab_knows(vocab, U'鑫') || gec_vocab_knows(vocab, 'a'));
    assert_true(gec_vocab_knows(smallest, U'我') && !gec_vocab_knows(smallest, U'校'));
    gec_vocab_free(vocab);
    gec_vocab_free(smallest);
}

static void sentencepiece_sees_only_plain_bpe(void **state)
{
    (void)state;
    GecError err;
    GecVocab *vocab = gec_vocab_learn(SENTENCES, 2, 400, &err);
    assert_true(gec_vocab_knows(vocab, U'é') && !gec_vocab_knows(vocab, 'z'));
    size_t size_bytes;
    const char *bytes = gec_vocab_bytes(vocab, &size_bytes);
    // A character map, a self-test, a denormaliser, and the unigram type.
    const char *const additions[] = {"\x1A\x04\x12\x02xy", "\x22\x02\x08\x01", "\x2A\x02\x08\x01",
                                     "\x12\x02\x18\x01"};
    for (size_t i = 0; i < GEC_COUNT(additions); i++) {
        char *changed = GEC_NEW(test_arena(), char, size_bytes + 8, &err);
        char *end = stpcpy(mempcpy(changed, bytes, size_bytes), additions[i]);
        assert_null(gec_vocab_from_bytes(changed, end - changed, &err));
        assert_contains(err.message, i < 3 ? "not a plain BPE model" : "neither T5 nor XLM-R");
    }
    gec_vocab_free(vocab);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_kind_loses_text_even_after_storage),
        cmocka_unit_test(byte_bpe_reads_alike_however_it_was_saved),
        cmocka_unit_test(wordpiece_gives_berts_pieces_and_keeps_case_and_spacing),
        cmocka_unit_test(a_seen_character_is_one_piece),
        cmocka_unit_test(sentencepiece_sees_only_plain_bpe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
