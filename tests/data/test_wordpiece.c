#include "data/vocab/wordpiece.h"

#include "support/support.h"

static const char *const PIECES[] = {"[PAD]",  "[UNK]", "[CLS]", "[SEP]",        "[MASK]",      "un",
                                     "##able", "##ab",  "##le",  "cafe",         "Caf\xC3\xA9", "$",
                                     "[",      "]",     "SEP",   "\xE4\xB8\xAD", "0",           "##0"};

static GecVocab *open_sample(bool lower_case)
{
    GecError err;
    GecVocab *wordpiece = gec_wordpiece_from_pieces(PIECES, GEC_COUNT(PIECES), lower_case, &err);
    assert_ok(wordpiece);
    return wordpiece;
}

static const char *spell(GecIds ids)
{
    const char *text = PIECES[ids.items[0]];
    for (int i = 1; i < ids.count; i++)
        text = format("%s %s", text, PIECES[ids.items[i]]);
    return text;
}

static const char *cut(const char *text, bool lower_case, int max_pieces)
{
    GecError err;
    GecVocab *wordpiece = open_sample(lower_case);
    GecIds ids;
    assert_ok(gec_vocab_encode_cut(wordpiece, text, max_pieces, test_arena(), &ids, &err));
    gec_vocab_free(wordpiece);
    return spell(ids);
}

static void text_is_cut_as_bert_cuts_it(void **state)
{
    (void)state;
    assert_string_equal(cut("", false, 9), "[CLS] [SEP]");
    assert_string_equal(cut("unable unabx", false, 9), "[CLS] un ##able [UNK] [SEP]");
    assert_string_equal(cut("un$un\xE4\xB8\xADun", false, 9), "[CLS] un $ un \xE4\xB8\xAD un [SEP]");
    assert_string_equal(cut("un\xE2\x80\x8B\x0B"
                            "able\xC2\xA0un\tun",
                            false, 9),
                        "[CLS] un ##able un un [SEP]");
    assert_string_equal(cut("Caf\xC3\xA9", false, 9), "[CLS] Caf\xC3\xA9 [SEP]");
    assert_string_equal(cut("Caf\xC3\xA9 CAFE\xCC\x81", true, 9), "[CLS] cafe cafe [SEP]");
    assert_string_equal(cut("[SEP]", false, 9), "[CLS] [ SEP ] [SEP]");
    assert_string_equal(cut("unable unable", false, 5), "[CLS] un ##able un [SEP]");
    assert_string_equal(cut(format("%0100d", 0), false, 4), "[CLS] 0 ##0 [SEP]");
    assert_string_equal(cut(format("%0101d", 0), false, 4), "[CLS] [UNK] [SEP]");
}

static void every_word_has_a_first_piece_until_the_cut(void **state)
{
    (void)state;
    GecError err;
    GecVocab *wordpiece = open_sample(false);
    GecWordPieces pieces;
    assert_ok(gec_vocab_encode_words(wordpiece, "unable \xE2\x80\x8B $un unable un", 8, test_arena(), &pieces,
                                     &err));
    assert_string_equal(spell(pieces.ids), "[CLS] un ##able [UNK] $ un un [SEP]");
    assert_int_equal(pieces.n_words, 5);
    assert_memory_equal(pieces.first_piece, ((int[]){1, 3, 4, 6, -1}), 5 * sizeof(int));
    gec_vocab_free(wordpiece);
}

static void a_vocabulary_file_needs_the_special_pieces(void **state)
{
    (void)state;
    GecError err;
    const char *path = scratch_file("vocab.txt", "\xEF\xBB\xBF[UNK]\r\n\r\n[MASK]\r\n[SEP]\r\n[CLS]\r\n\r\n");
    GecVocab *wordpiece = gec_wordpiece_read(path, true, &err);
    assert_ok(wordpiece);
    assert_int_equal(gec_vocab_size(wordpiece), 5);
    GecSpecialIds specials = gec_vocab_specials(wordpiece);
    assert_true(specials.unknown == 0 && specials.mask == 2 && specials.end == 3 && specials.start == 4);
    gec_vocab_free(wordpiece);
    assert_null(gec_wordpiece_read(scratch_file("vocab.txt", "[UNK]\n"), true, &err));
    assert_contains(err.message, "vocab.txt: no line holds [CLS]");
}

static void learning_takes_characters_then_frequent_words(void **state)
{
    (void)state;
    GecError err;
    GecVocab *wordpiece = gec_wordpiece_learn((const char *[]){"ba ab.", "ba a aa"}, 2, 13, &err);
    assert_ok(wordpiece);
    assert_string_equal(gec_vocab_text(wordpiece),
                        "[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\n##a\nb\n##b\n.\n##.\nba\naa\n");
    gec_vocab_free(wordpiece);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_cut_as_bert_cuts_it),
        cmocka_unit_test(every_word_has_a_first_piece_until_the_cut),
        cmocka_unit_test(a_vocabulary_file_needs_the_special_pieces),
        cmocka_unit_test(learning_takes_characters_then_frequent_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
