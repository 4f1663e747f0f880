#include "data/vocab/vocab.h"

#include <stdlib.h>

#include "base/random.h"
#include "base/utf8.h"
#include "support/support.h"

static const char *const SENTENCES[] = {
    "She goes to the market .",
    "They go to the harbour .",
    "",
    "Type </s> , <unk> or <0x41> </s> here .",
    "The \xE2\x96\x81 market is near the caf\xC3\xA9 .",
};

static GecVocab *learn(int max_size)
{
    GecError err;
    GecVocab *vocab = gec_vocab_learn(SENTENCES, GEC_COUNT(SENTENCES), max_size, &err);
    assert_ok(vocab);
    return vocab;
}

static GecIds assert_round_trip(const GecVocab *vocab, const char *text)
{
    GecError err;
    GecIds ids;
    assert_ok(gec_vocab_encode(vocab, text, test_arena(), &ids, &err));
    assert_int_equal(ids.items[ids.count - 1], GEC_ID_END);
    for (int i = 0; i < ids.count - 1; i++)
        assert_in_range(ids.items[i], GEC_N_SPECIAL_IDS, gec_vocab_size(vocab) - 1);
    assert_string_equal(gec_vocab_decode(vocab, ids, test_arena(), &err), text);
    return ids;
}

static void no_text_is_lost(void **state)
{
    (void)state;
    const char *const parts[] = {"the",
                                 "market",
                                 " ",
                                 " ",
                                 "\t",
                                 "</s>",
                                 "<unk>",
                                 "<s>",
                                 "<0x41>",
                                 "\xE2\x96\x81",
                                 "\xE2\x96\x85",
                                 "\xEF\xBF\xBD",
                                 "e\xCC\x81",
                                 "\xC3\xA9",
                                 "\xEF\xAC\x81",
                                 "\xF0\x9F\x90\x99",
                                 "\xC2\xA0",
                                 "\x01"};
    GecVocab *vocab = learn(8000);
    assert_int_equal(assert_round_trip(vocab, "").count, 1);
    assert_int_equal(assert_round_trip(vocab, "the market").count, 3);
    GecRandom random = {.key = 1};
    for (int trial = 0; trial < 2000; trial++) {
        const char *text = "";
        for (int i = 0; i <= trial % 6; i++)
            text = format("%s%s", text, parts[gec_draw_below(&random, GEC_COUNT(parts))]);
        assert_round_trip(vocab, text);
    }
    gec_vocab_free(vocab);
}

static void any_ids_decode_to_one_line_of_text(void **state)
{
    (void)state;
    GecError err;
    GecVocab *vocab = learn(300);
    GecRandom random = {.key = 2};
    for (int trial = 0; trial < 2000; trial++) {
        int32_t ids[12];
        for (size_t i = 0; i < GEC_COUNT(ids); i++)
            ids[i] = (int32_t)gec_draw_below(&random, 310) - 5;
        const char *text = gec_vocab_decode(vocab, (GecIds){ids, trial % 13}, test_arena(), &err);
        assert_ok(text);
        assert_true(gec_utf8_is_text(text, strlen(text)));
        assert_null(strpbrk(text, "\r\n"));
    }
    gec_vocab_free(vocab);
}

static void learning_repeats_and_survives_storage(void **state)
{
    (void)state;
    GecError err;
    GecVocab *first = learn(320), *second = learn(320);
    size_t size_bytes, second_bytes;
    const void *bytes = gec_vocab_bytes(first, &size_bytes), *again = gec_vocab_bytes(second, &second_bytes);
    assert_int_equal(size_bytes, second_bytes);
    assert_memory_equal(bytes, again, size_bytes);

    GecVocab *loaded = gec_vocab_from_bytes(bytes, size_bytes, &err);
    assert_ok(loaded);
    assert_int_equal(gec_vocab_size(loaded), 320);
    GecIds expected = assert_round_trip(first, SENTENCES[0]);
    assert_memory_equal(assert_round_trip(loaded, SENTENCES[0]).items, expected.items,
                        expected.count * sizeof(int32_t));
    assert_null(gec_vocab_from_bytes("not a model", 11, &err));
    assert_contains(err.message, "damaged");
    gec_vocab_free(first);
    gec_vocab_free(second);
    gec_vocab_free(loaded);
}

static void too_small_a_size_names_the_least_that_works(void **state)
{
    (void)state;
    GecError err;
    assert_null(gec_vocab_learn(SENTENCES, GEC_COUNT(SENTENCES), 3, &err));
    assert_contains(err.message, "of 3 pieces is too small");
    int least = (int)strtol(strrchr(err.message, ' '), NULL, 10);
    assert_null(gec_vocab_learn(SENTENCES, GEC_COUNT(SENTENCES), least - 1, &err));
    gec_vocab_free(learn(least));
    assert_null(gec_vocab_learn(SENTENCES + 2, 1, 300, &err));
    assert_contains(err.message, "no text");
}

static void a_giant_word_does_not_stop_learning(void **state)
{
    (void)state;
    GecError err;
    const char *sentences[] = {format("%0100000d", 0), "a b"};
    GecVocab *vocab = gec_vocab_learn(sentences, 2, 300, &err);
    assert_ok(vocab);
    assert_round_trip(vocab, sentences[0]);
    gec_vocab_free(vocab);
}

static void no_word_is_too_long_to_learn_from(void **state)
{
    (void)state;
    GecError err;
    const size_t lengths[] = {40000, 70000};
    for (size_t i = 0; i < GEC_COUNT(lengths); i++) {
        char *word = GEC_NEW(test_arena(), char, lengths[i] + 1, &err);
        for (size_t at = 0; at < lengths[i]; at++)
            word[at] = "abc"[at * at % 7 % 3];
        GecVocab *vocab = gec_vocab_learn((const char *[]){word, "a cab"}, 2, 280, &err);
        assert_ok(vocab);
        gec_vocab_free(vocab);
        gec_vocab_free(gec_vocab_learn((const char *[]){word}, 1, 280, &err));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_text_is_lost),
        cmocka_unit_test(any_ids_decode_to_one_line_of_text),
        cmocka_unit_test(learning_repeats_and_survives_storage),
        cmocka_unit_test(too_small_a_size_names_the_least_that_works),
        cmocka_unit_test(a_giant_word_does_not_stop_learning),
        cmocka_unit_test(no_word_is_too_long_to_learn_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
