#include "support/support.h"
#include "text/sentences.h"

static const char *cut(GecTextStyle style, const char *text)
{
    GecError err;
    GecTokens tokens;
    GecSentences sentences;
    assert_ok(gec_tokenize(style, text, test_arena(), &tokens, &err));
    assert_ok(gec_sentences_split(text, tokens, GEC_SPLIT_AT_EVERY_STOP, test_arena(), &sentences, &err));
    const char *joined = "";
    for (size_t s = 0; s < sentences.count; s++)
        joined =
            format("%s%s%s", joined, s ? " | " : "",
                   gec_tokens_join(sentences.items[s].items, sentences.items[s].count, test_arena(), &err));
    return joined;
}

static void english_is_cut_as_its_corpora_are(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"“It’s Mia’s,” he said.", "\" It 's Mia 's , \" he said ."},
        {"We can't, won't, cannot, haven't, dont", "We ca n't , wo n't , can not , haven't , do nt"},
        {"I'm ill; we're well (its 5km far—or 50%)...",
         "I 'm ill ; we 're well ( its 5 km far - or 50% ) ..."},
        {"a well-known cat,dog and/or $3,000.50 at 7:30",
         "a well - known cat , dog and / or $ 3,000.50 at 7:30"},
        {"(see https://a.org/x-y,z/Go) :) ok🐙🐙", "( see https://a.org/x-y,z/Go ) :) ok 🐙🐙"},
        {"day!They went .home", "day!They went .home"},
        {" \t", ""},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(cut((GecTextStyle){0}, cases[i][0]), cases[i][1]);
}

static void sentences_end_where_learners_end_them(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"Mr. J. Smith left the U.S. Army. He came.", "Mr. J. Smith left the U.S. Army . | He came ."},
        {"I came home. then I slept.Then I woke", "I came home . | then I slept . | Then I woke"},
        {"Pens, ink etc. are in fig. 3 e.g. here.", "Pens , ink etc . are in fig . 3 e.g. here ."},
        {"\"Why?\" he said. \"Go.\" Really? yes", "\" Why ? \" he said . | \" Go . \" | Really ? | yes"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(cut((GecTextStyle){0}, cases[i][0]), cases[i][1]);
}

static GecTextStyle learn(const char *sentence)
{
    json_t *stored = gec_text_style_json(gec_text_style_learn(&sentence, 1));
    GecTextStyle style = gec_text_style_from_json(stored);
    json_decref(stored);
    return style;
}

static void a_style_is_learnt_from_its_corpus(void **state)
{
    (void)state;
    assert_true(learn("Yes, Mr. Li came.").is_untokenized);
    assert_false(learn("Yes , Mr. Li came .").is_untokenized);
    assert_string_equal(cut(learn("I do n't say \" well - known \" ."), "Don’t re-do."), "Do n't re - do .");
    assert_string_equal(cut(learn("По-перше , сім’я - це “ дім ” ."), "Будь-яке ім’я — «м. київ», 5%. Так."),
                        "Будь-яке ім’я — « м . київ » , 5 % . | Так .");
    assert_string_equal(cut(learn("我 是 学 生 。"), "他说：“好。”我 有AB！"),
                        "他 说 ： “ 好 。 ” | 我 有 A B ！");
}

static const char *repeated(const char *sentence)
{
    const char *text = "";
    for (int i = 0; i < 20; i++)
        text = format("%s %s", text, sentence);
    return text;
}

static void english_is_told_from_other_languages(void **state)
{
    (void)state;
    assert_false(learn(repeated("Yesterday she go to school with two friend .")).is_not_english);
    assert_false(learn("Cats sleep .").is_not_english);
    assert_true(learn("Коти сплять .").is_not_english);
    assert_true(learn(repeated("Gestern war sie im Garten , was uns freute .")).is_not_english);
}

static void other_languages_keep_their_words_and_marks(void **state)
{
    (void)state;
    assert_string_equal(cut(learn(repeated("Gestern war sie lange im Garten .")), "Geht’s im U-Boot – ja?"),
                        "Geht’s im U-Boot – ja ?");
    assert_string_equal(cut(learn("Це \" дім \" — наш ."), "Київ — місто."), "Київ — місто .");
    assert_string_equal(cut(learn("Це \" дім \" - наш ."), "Київ — місто."), "Київ - місто .");
    GecTextStyle raw = gec_text_style_for_raw(learn("Це \"дім\" - наш."));
    assert_string_equal(cut(raw, "Будь-хто — з м. Києва. Так."), "Будь-хто — з м . Києва . | Так .");
    assert_string_equal(cut(gec_text_style_for_raw(learn("It’s well-known.")), "It’s re-done."),
                        "It 's re - done .");
}

static void tokens_know_their_bytes(void **state)
{
    (void)state;
    GecError err;
    GecTokens tokens;
    assert_ok(gec_tokenize((GecTextStyle){0}, "\u00A0é doesn’t", test_arena(), &tokens, &err));
    const size_t expected[][2] = {{2, 4}, {5, 9}, {9, 14}};
    assert_int_equal(tokens.count, GEC_COUNT(expected));
    for (size_t i = 0; i < GEC_COUNT(expected); i++)
        assert_true(tokens.items[i].start == expected[i][0] && tokens.items[i].end == expected[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(english_is_cut_as_its_corpora_are),
        cmocka_unit_test(sentences_end_where_learners_end_them),
        cmocka_unit_test(a_style_is_learnt_from_its_corpus),
        cmocka_unit_test(english_is_told_from_other_languages),
        cmocka_unit_test(other_languages_keep_their_words_and_marks),
        cmocka_unit_test(tokens_know_their_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
