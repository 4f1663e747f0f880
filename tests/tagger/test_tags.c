// What tags do, which ones a pair gets, and which are learnt.

#include "base/random.h"
#include "support/support.h"
#include "tagger/labels.h"
#include "tagger/learn_tags.h"
#include "tagger/speller.h"
#include "tagger/tagged.h"

static const GecTagLists LISTS = {"$KEEP\n$DELETE\n", "go_goes:VB_VBZ\ngo_went:VB_VBD\ngo_goed:VB_VBD\n",
                                  "receive\t9\nrelieve\t1\nthe\t900\nthen\t50\nLondon\t3\nrecede\t0\n"};

static GecLabeller labeller(GecLanguage language)
{
    GecError err;
    static GecLabeller opened[GEC_LANGUAGE_CHARACTERS];
    if (!opened[language].set) {
        opened[language] =
            (GecLabeller){gec_annotator_open(language, &err), gec_tag_set_new(LISTS, &err), true};
        assert_ok(opened[language].annotator && opened[language].set);
    }
    return opened[language];
}

static void each_tag_rewrites_its_word(void **state)
{
    (void)state;
    static const char *const CASES[][3] = {{"$APPEND_to", "go", "go to"},
                                           {"$APPEND_The", "", " The"},
                                           {"$DELETE", "go", ""},
                                           {"$REPLACE_a", "", ""},
                                           {"$REPLACE_a_b", "go", "a_b"},
                                           {"$TRANSFORM_CASE_CAPITAL", "éCOLE", "École"},
                                           {"$TRANSFORM_CASE_LOWER", "ЖУК", "жук"},
                                           {"$TRANSFORM_CASE_UPPER", "usa", "USA"},
                                           {"$TRANSFORM_CASE_CAPITAL_1", "iphONE", "iPhone"},
                                           {"$TRANSFORM_AGREEMENT_PLURAL", "cat", "cats"},
                                           {"$TRANSFORM_AGREEMENT_SINGULAR", "café", "caf"},
                                           {"$TRANSFORM_AGREEMENT_SINGULAR", "é", "é"},
                                           {"$TRANSFORM_SPLIT_HYPHEN", "a-b-c", "a b c"},
                                           {"$TRANSFORM_SPLIT_HYPHEN", "--", "--"},
                                           {"$TRANSFORM_VERB_VB_VBD", "go", "went"},
                                           {"$TRANSFORM_VERB_VB_VBN", "go", "go"},
                                           {"$ENDING_y_ies", "city", "cities"},
                                           {"$ENDING_y_ies", "town", "town"},
                                           {"$TRANSFORM_AGREEMENT_PLURAL", "cats", "cats"},
                                           {"$ENDING__ron", "fue", "fueron"},
                                           {"$ENDING__ron", "fueron", "fueron"},
                                           {"$ENDING_а_ою", "книга", "книгою"},
                                           {"$SPELL", "Recieve", "Receive"},
                                           {"$SPELL", "teh", "the"},
                                           {"$SPELL", "then", "then"},
                                           {"$SPELL", "lodnon", "London"},
                                           {"$SPELL", "xylophone", "xylophone"},
                                           {"<OOV>", "go", "go"},
                                           {"@@PADDING@@", "go", "go"}};
    GecError err;
    for (size_t i = 0; i < GEC_COUNT(CASES); i++)
        assert_string_equal(
            gec_tag_apply(labeller(GEC_LANGUAGE_NEUTRAL).set, CASES[i][0], CASES[i][1], test_arena(), &err),
            CASES[i][2]);
}

static void without_a_dictionary_a_word_is_not_respelt_as_another(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"compania", "compañía"}, {"timepo", "tiempo"}, {"enerjia", "energía"},      {"mas", "más"},
        {"boba", "boba"},         {"mota", "mota"},     {"continento", "continento"}};
    const char *list = "compañía\t2\ntiempo\t2\nenergía\t2\nmás\t9\nbebé\t2\nmeta\t2\ncontento\t2\n";
    GecError err;
    const GecSpeller *speller = gec_speller_new(list, test_arena(), &err);
    assert_ok(speller);
    for (size_t i = 0; i < GEC_COUNT(CASES); i++)
        assert_string_equal(gec_speller_correct(speller, CASES[i][0], test_arena(), &err), CASES[i][1]);
    assert_ok(speller = gec_speller_new(format("%sabad\t0\n", list), test_arena(), &err));
    assert_string_equal(gec_speller_correct(speller, "continento", test_arena(), &err), "contento");
}

static GecLabelledWords label(GecLabeller with, const char *source, const char *target)
{
    GecError err;
    GecLabelledWords labelled;
    assert_ok(
        gec_label_pair(&with, (GecPair){.source = source, .target = target}, test_arena(), &labelled, &err));
    return labelled;
}

static const char *tags_of(const char *source, const char *target)
{
    GecLabelledWords labelled = label(labeller(GEC_LANGUAGE_ENGLISH), source, target);
    const char *text = "";
    for (size_t w = 0; w <= labelled.words.count; w++)
        text = format("%s%s%s", text, w ? " " : "", labelled.labels[w].tag ? labelled.labels[w].tag : "-");
    return text;
}

static void a_pair_gets_the_most_general_tags(void **state)
{
    (void)state;
    assert_string_equal(tags_of("she go school", "She went to school"),
                        "- $TRANSFORM_CASE_CAPITAL $TRANSFORM_VERB_VB_VBD -");
    assert_string_equal(tags_of("cats recieve it it", "The cat receive it"),
                        "$APPEND_The $TRANSFORM_AGREEMENT_SINGULAR $SPELL $DELETE -");
    assert_string_equal(tags_of("any one in two country", "anyone in two countries"),
                        "- $MERGE_SPACE - - - $ENDING_y_ies");
    assert_string_equal(tags_of("they house", "their house"), "- $REPLACE_their -");
}

static void a_capital_that_moves_to_the_next_word_needs_no_tag(void **state)
{
    (void)state;
    assert_string_equal(tags_of("And so we go", "We go"), "- $DELETE $DELETE - -");
    assert_string_equal(tags_of("You go home", "Go back home"), "- $DELETE $APPEND_back -");
    assert_string_equal(tags_of("The cat run", "Cats run"), "- $DELETE $TRANSFORM_AGREEMENT_PLURAL -");
    assert_string_equal(tags_of("The usa won", "USA won"), "- $DELETE $TRANSFORM_CASE_UPPER -");
    assert_string_equal(tags_of("and we go", "We go"), "- $DELETE $TRANSFORM_CASE_CAPITAL -");
    assert_string_equal(tags_of("The London is", "London is"), "- $DELETE - -");
    assert_string_equal(tags_of("I like the english", "I like English"),
                        "- - - $DELETE $TRANSFORM_CASE_CAPITAL");
}

static GecTagged apply(GecLabelledWords labelled, GecTagged sentence, float log_prob)
{
    GecError err;
    GecWordTag *tags = GEC_NEW(test_arena(), GecWordTag, labelled.words.count + 1, &err);
    for (size_t w = 0; w <= labelled.words.count; w++)
        tags[w] = (GecWordTag){labelled.labels[w].tag, log_prob};
    sentence.words = labelled.words;
    assert_ok(
        gec_tags_apply(labeller(GEC_LANGUAGE_NEUTRAL).set, sentence, tags, test_arena(), &sentence, &err));
    return sentence;
}

static const char *random_sentence(GecRandom *random)
{
    static const char *const WORDS[] = {"go",  "goes", "Go",      "a",         "b", "ab",  "a-b",
                                        "cat", "cats", "country", "countries", ",", "teh", "the"};
    const char *text = "";
    for (size_t n = 1 + gec_draw_below(random, 6); n > 0; n--)
        text = format("%s%s%s", text, *text ? " " : "", WORDS[gec_draw_below(random, GEC_COUNT(WORDS))]);
    return text;
}

static void passes_of_labels_reach_any_target(void **state)
{
    (void)state;
    GecError err;
    GecRandom random = {.key = 1};
    for (int trial = 0; trial < 400; trial++) {
        const char *source = random_sentence(&random), *target = random_sentence(&random), *text = source;
        for (int pass = 0; pass < 12 && strcmp(text, target) != 0; pass++)
            text = gec_words_join(apply(label(labeller(trial % 2), text, target), (GecTagged){0}, -1).words,
                                  test_arena(), &err);
        if (strcmp(text, target) != 0)
            fail_msg("'%s' became '%s', not '%s'", source, text, target);
    }
}

static void a_change_keeps_its_least_probability(void **state)
{
    (void)state;
    GecLabeller with = labeller(GEC_LANGUAGE_NEUTRAL);
    GecTagged first = apply(label(with, "x go y z", "x goes z"), (GecTagged){0}, -2);
    GecTagged second = apply(label(with, "x goes z", "x Goes z w"), first, -1);
    static const GecTagTrace EXPECTED[] = {{0, 0}, {0, -2}, {-2, 0}, {0, -1}, {0, 0}};
    assert_int_equal(second.words.count, 4);
    assert_memory_equal(second.traces, EXPECTED, sizeof EXPECTED);
}

static void tags_are_learnt_by_count(void **state)
{
    (void)state;
    GecPair pairs[] = {
        {.source = "he take it", .target = "he took it"}, {.source = "we sing it", .target = "we sang it"},
        {.source = "in car", .target = "in a car"},       {.source = "in bus", .target = "in a bus"},
        {.source = "on van", .target = "on a van"},       {.source = "so big", .target = "very big"}};
    GecError err;
    GecTagCoverage coverage;
    GecTagSet *set =
        gec_tag_set_learn((GecPairs){pairs, GEC_COUNT(pairs), 0}, labeller(GEC_LANGUAGE_ENGLISH).annotator,
                          (GecTagLimits){9, 2}, &coverage, &err);
    assert_ok(set);
    assert_string_equal(gec_tag_set_lists(set).tags, "<OOV>\n$KEEP\n$APPEND_a\n$TRANSFORM_VERB_VB_VBD\n");
    assert_int_equal(coverage.n_changes, 6);
    assert_int_equal(coverage.n_covered, 5);
    static const char *const VERBS[][3] = {{"VB_VBN", "write", "written"}, {"VB_VBD", "hop", "hopped"},
                                           {"VBD_VBN", "came", "come"},    {"VB_VBZ", "study", "studies"},
                                           {"VB_VBD", "work", "worked"},   {"VBG_VBD", "putting", "put"},
                                           {"VBD_VBN", "swam", "swum"},    {"VB_VBG", "see", "seeing"}};
    for (size_t i = 0; i < GEC_COUNT(VERBS); i++)
        assert_string_equal(
            gec_tag_apply(set, format(GEC_TAG_VERB "%s", VERBS[i][0]), VERBS[i][1], test_arena(), &err),
            VERBS[i][2]);
    assert_string_equal(gec_tag_apply(set, GEC_TAG_SPELL, "necesary", test_arena(), &err), "necessary");
    gec_tag_set_free(set);
}

static void bad_lists_are_refused(void **state)
{
    (void)state;
    GecError err;
    assert_null(gec_tag_set_new((GecTagLists){"$DELETE\n", "", ""}, &err));
    assert_contains(err.message, "lack $KEEP");
    assert_null(gec_tag_set_new((GecTagLists){"$KEEP\n$DELETE\n$KEEP\n", "", ""}, &err));
    assert_contains(err.message, "listed twice");
    assert_null(gec_tag_set_new((GecTagLists){"$KEEP\n", "\xff", ""}, &err));
    assert_contains(err.message, "UTF-8");
}

static void a_merge_passes_over_a_deleted_word(void **state)
{
    (void)state;
    GecError err;
    GecTagged sentence = {{(const char *[]){"with", "/", "out", "it"}, 4}, NULL};
    const GecWordTag tags[5] = {[1] = {GEC_TAG_MERGE_SPACE, -1}, [2] = {GEC_TAG_DELETE, -2}};
    assert_ok(
        gec_tags_apply(labeller(GEC_LANGUAGE_NEUTRAL).set, sentence, tags, test_arena(), &sentence, &err));
    assert_string_equal(gec_words_join(sentence.words, test_arena(), &err), "without it");
    assert_true(sentence.traces[0].made == -2 && sentence.traces[1].deleted_before == 0);
}

static void a_sentence_keeps_its_capital(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"Ella él", "él", "Él"},         {"My dog", "my dog", "My dog"},
        {"my dog", "dog", "dog"},        {"Iphone 8", "iPhone 8", "iPhone 8"},
        {"The 8 men", "8 men", "8 men"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        GecError err;
        GecWords source;
        GecTagged tagged = {0};
        assert_ok(gec_words_split(cases[i][0], test_arena(), &source, &err) &&
                  gec_words_split(cases[i][1], test_arena(), &tagged.words, &err));
        assert_string_equal(gec_tagged_text(tagged, source, test_arena(), &err), cases[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tag_rewrites_its_word),
        cmocka_unit_test(without_a_dictionary_a_word_is_not_respelt_as_another),
        cmocka_unit_test(a_pair_gets_the_most_general_tags),
        cmocka_unit_test(a_capital_that_moves_to_the_next_word_needs_no_tag),
        cmocka_unit_test(passes_of_labels_reach_any_target),
        cmocka_unit_test(a_change_keeps_its_least_probability),
        cmocka_unit_test(tags_are_learnt_by_count),
        cmocka_unit_test(bad_lists_are_refused),
        cmocka_unit_test(a_merge_passes_over_a_deleted_word),
        cmocka_unit_test(a_sentence_keeps_its_capital),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
