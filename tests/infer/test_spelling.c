#include "infer/combination.h"
#include "infer/spelling.h"
#include "score/errant/lexicon.h"
#include "support/support.h"

static const GecLexicon *dictionary;

// `wrong` has the detector's probability for each token.
static const char *spelt(const char *text, const float *wrong, GecEdit *made, GecEdits *edits)
{
    GecError err;
    GecTokens tokens;
    GecCorrector corrector = {
        .lexicon = dictionary,
        .speller = gec_speller_new("the\t9\nlibrary\t3\nis\t9\nquiet\t0\nodd\t2\n", test_arena(), &err)};
    assert_ok(corrector.speller && gec_tokens_at_spaces(text, test_arena(), &tokens, &err));
    float *labels = GEC_NEW(test_arena(), float, 2 * tokens.count, &err);
    for (size_t i = 0; i < tokens.count; i++)
        labels[2 * i + GEC_LABEL_CORRECT] = 1 - wrong[i];
    *edits = (GecEdits){0};
    GecEdit *first = made ? GEC_PUSH(test_arena(), edits, &err) : NULL;
    if (first)
        *first = *made;
    assert_ok(gec_add_spellings(&corrector, tokens, &(GecCandidates){.labels = labels, .n_labels = 2}, edits,
                                test_arena(), &err));
    const char *listed = "";
    for (size_t i = 0; i < edits->count; i++)
        listed = format("%s%zu:%s ", listed, edits->items[i].first_token, edits->items[i].new_words);
    return listed;
}

static void only_unlisted_words_that_the_detector_doubts_are_respelt(void **state)
{
    (void)state;
    GecEdits edits;
    assert_string_equal(spelt("the libary is queit", (float[]){0.9f, 0.8f, 0.9f, 0.8f}, NULL, &edits),
                        "1:library 3:quiet ");
    assert_true(edits.items[0].is_spellers);
    assert_near(edits.items[0].confidence, 0.8, 1e-6);
    assert_near(edits.items[1].confidence, 0.4, 1e-6); // no correction has used it
    assert_string_equal(spelt("the libary is queit", (float[]){0, 0.4f, 0, 0.8f}, NULL, &edits), "3:quiet ");
    assert_string_equal(spelt("Libary lib4ry zzzzzzzz", (float[]){1, 1, 1}, NULL, &edits), "");
}

static void the_models_own_edits_stand_and_stay_in_order(void **state)
{
    (void)state;
    GecEdits edits;
    const float wrong[] = {1, 1, 1, 1, 1};
    const char *text = "libary is the is queit";
    assert_string_equal(spelt(text, wrong, &(GecEdit){2, 3, .new_words = "a"}, &edits),
                        "0:library 2:a 4:quiet ");
    assert_string_equal(spelt(text, wrong, &(GecEdit){0, 1, .new_words = "liberty"}, &edits),
                        "0:liberty 4:quiet ");
    assert_string_equal(spelt(text, wrong, &(GecEdit){5, 5, .new_words = "."}, &edits), "0:library 5:. ");
    assert_string_equal(spelt(text, wrong, &(GecEdit){3, 4, .new_words = ""}, &edits), "0:library 3: ");
}

static void with_a_dictionary_a_guess_gives_way_to_the_word_that_is_spelt_alike(void **state)
{
    (void)state;
    GecError err;
    GecEdits edits;
    GecLexicon *lexicon = gec_lexicon_open(&err);
    assert_ok(dictionary = lexicon);
    const struct {
        GecEdit made;
        const char *expected;
    } cases[] = {{{1, 2, "shop", .type = "R:NOUN"}, "1:library "},
                 {{1, 2, "", .type = "U:NOUN"}, "1:library "},
                 {{1, 2, "old Libaries", .type = "R:OTHER"}, "1:library "},
                 {{1, 2, "old Library", .type = "R:OTHER"}, "1:old Library "},
                 {{1, 2, "books", .type = "R:NOUN:INFL"}, "1:books "},
                 {{1, 3, "shop", .type = "R:OTHER"}, "1:shop "}};
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(spelt("the libary is", (float[3]){0}, (GecEdit *)&cases[i].made, &edits),
                            cases[i].expected);
    assert_string_equal(spelt("the libry is", (float[3]){0}, (GecEdit *)&cases[0].made, &edits), "1:shop ");
    assert_string_equal(spelt("the queit is", (float[3]){0}, (GecEdit *)&cases[0].made, &edits), "1:shop ");
    dictionary = NULL;
    assert_string_equal(spelt("the libary is", (float[3]){0}, (GecEdit *)&cases[0].made, &edits), "1:shop ");
    gec_lexicon_close(lexicon);
}

static void with_a_dictionary_a_slip_needs_no_detector(void **state)
{
    (void)state;
    GecError err;
    GecEdits edits;
    GecLexicon *lexicon = gec_lexicon_open(&err);
    assert_ok(dictionary = lexicon);
    const float right[5] = {0};
    assert_string_equal(spelt("librray libbrary libraly", right, NULL, &edits),
                        "0:library 1:library 2:library ");
    // Another letter, two edits, a short word, and a word that no correction has used.
    assert_string_equal(spelt("lobrary llibbrary tthe queit", right, NULL, &edits), "");
    dictionary = NULL;
    assert_string_equal(spelt("librray", right, NULL, &edits), "");
    gec_lexicon_close(lexicon);
}

static void a_combination_has_a_members_speller(void **state)
{
    (void)state;
    GecError err;
    GecCorrector without = {0}, with = {.speller = gec_speller_new("the\t9\n", test_arena(), &err)};
    assert_ok(with.speller);
    assert_ptr_equal(
        gec_combination((GecCorrector *[]){&without, &with, &without}, 3, (GecTextStyle){0}).base.speller,
        with.speller);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_unlisted_words_that_the_detector_doubts_are_respelt),
        cmocka_unit_test(the_models_own_edits_stand_and_stay_in_order),
        cmocka_unit_test(with_a_dictionary_a_guess_gives_way_to_the_word_that_is_spelt_alike),
        cmocka_unit_test(with_a_dictionary_a_slip_needs_no_detector),
        cmocka_unit_test(a_combination_has_a_members_speller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
