#include <unicode/utf8.h>

#include "api/stub_model.h"
#include "base/random.h"

#define UKRAINIAN                                                                                            \
    ((GecTextStyle){                                                                                         \
        .keeps_hyphens = true, .keeps_clitics = true, .keeps_typography = true, .is_not_english = true})
#define RAW ((GectrainOptions){0})
#define ENGLISH ((GecTextStyle){0})

static const char *fixed(const char *text, GectrainOptions options)
{
    return corrected(stub_model(fix_rule, ENGLISH), text, options);
}

static const char *script; // what the next rule says, whatever the source

static void scripted_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    (void)source;
    copy_rule(stub, stub_example(stub, script).source, prefix, weights);
}

static bool knows_ascii(const GecTextCodec *codec, int32_t code_point)
{
    (void)codec;
    return code_point < 0x80;
}

// Each case is a text, the model's tokens, and the corrected text.
static void check_scripts(GecTextStyle style, GectrainOptions options, const char *const cases[][3],
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        script = cases[i][1];
        GectrainModel *model = stub_model(scripted_rule, style);
        model->models.opened.seq2seq.decoder.codec.knows =
            style.by_character || style.keeps_typography ? NULL : knows_ascii;
        assert_string_equal(corrected(model, cases[i][0], options), cases[i][2]);
    }
}

static void tokenised_lines_are_protected_too(void **state)
{
    (void)state;
    const char *const cases[][3] = {{"he see it at www.a.org today", "he sees it at www . a . org today",
                                     "he sees it at www.a.org today"}};
    check_scripts(ENGLISH, (GectrainOptions){.tokenized = true}, cases, GEC_COUNT(cases));
}

static void models_get_tokenised_lines_as_the_text_that_they_learnt_from(void **state)
{
    (void)state;
    const char *const chinese[][3] = {{"我 是 学身", "我 是 学 生", "我 是 学生"},
                                      {"我是学身", "我 是 学 生", "我是学生"}};
    const char *const english[][3] = {{"He do n't no .", "He doesn't, no.", "He does n't , no ."}};
    GectrainOptions options = {.tokenized = true};
    check_scripts((GecTextStyle){.by_character = true}, options, chinese, GEC_COUNT(chinese));
    check_scripts((GecTextStyle){.is_untokenized = true}, options, english, GEC_COUNT(english));
}

static void only_the_edits_change(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"I bought two pear.\n", "I bought two pears.\n"},
        {"She go, and he doesn’t.\n", "She goes, and he doesn’t.\n"},
        {"She go to ꙮberg with Rene\u0301e.\n", "She goes to ꙮberg with Rene\u0301e.\n"},
        {"🐙🐙 She go home.\n", "🐙🐙 She goes home.\n"},
        {"\nShe go.\n\n \t\nBye.\n\n", "\nShe goes.\n\n \t\nBye.\n\n"},
        {"\uFEFFgo.\r\n(\"go\") ,  go\t!pear\r\nShe go",
         "\uFEFFgoes.\r\n(\"goes\") ,  goes\t!pears\r\nShe goes"},
        {"“It’s Mia’s,” he said. \"We can't, won't, cannot.\"\n", NULL},
        {"Type <unk>, </s>, [SEP], [MASK], @@ or ▁ here.\n", NULL},
        {"", NULL},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++)
        assert_string_equal(fixed(cases[i][0], RAW), cases[i][cases[i][1] != NULL]);
}

static void edits_follow_the_writers_typography(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"Yes we agree.", "Yes , we agree .", "Yes, we agree."},
        {"We agree, and go.", "We agree and go .", "We agree and go."},
        {"We agree,and go.", "We agree and go .", "We agree and go."},
        {"The rich (the few) pay.", "Rich ( few ) pay .", "Rich (few) pay."},
        {"Dog ran (cat too).", "The dog ran ( the cat too ) .", "The dog ran (the cat too)."},
        {"I dont say “no”.", "I do n't say \" no \" .", "I don’t say “no”."},
        {"It’s Toms dogs bowl.", "It 's Tom 's dogs ' bowl .", "It’s Tom’s dogs’ bowl."},
        {"It’s called home, I say.", "It 's called \" home \" , I say .", "It’s called “home”, I say."},
        {"We call it home now.", "We call it ' home ' now .", "We call it 'home' now."},
        {"Say \"yes\", and go.", "Say \" yes \" and go .", "Say \"yes\" and go."},
        {"He don't and won't.", "He does n't and will not .", "He doesn't and will not."},
        {"I'm sure I cannot go.", "I am sure I could not go .", "I am sure I could not go."},
        {"So we can't go there.", "So we can not go there .", "So we cannot go there."},
        {"A well known ice-cream at noon, yes.", "A well - known ice cream at noon - yes .",
         "A well-known ice cream at noon - yes."},
        {"A nice day!They went .I too.", "A nice day ! They went . I too .", "A nice day! They went. I too."},
        {"We ran,then we sat.", "We ran . Then we sat .", "We ran. Then we sat."},
        {"It costs 5 now.", "It costs $ 5 ( now ) .", "It costs $5 (now)."},
    };
    check_scripts(ENGLISH, RAW, cases, GEC_COUNT(cases));
    script = "It 's fine .";
    assert_string_equal(corrected(stub_model(scripted_rule, ENGLISH), "It’s fine.\nIts fine.", RAW),
                        "It’s fine.\nIt’s fine.");
    const char *const ukrainian[][3] = {{"Сім'я це імя.", "Сім’я — це ім’я .", "Сім'я — це ім'я."}};
    check_scripts(UKRAINIAN, RAW, ukrainian, 1);
}

static void chinese_keeps_its_spaces_or_its_words(void **state)
{
    (void)state;
    const char *const raw[][3] = {
        {"我是学生了，用 a b 写。", "我 是 个 学 生 ， 用 a b 写 。", "我是个学生，用 a b 写。"}};
    const char *const cut[][3] = {
        {"我 是 学身 他 也 是", "我 是 学 生 ， 他 也 是", "我 是 学生 ， 他 也 是"},
        {"我是学身", "我 是 学 生", "我是学生"}};
    GecTextStyle chinese = {.by_character = true};
    check_scripts(chinese, RAW, raw, GEC_COUNT(raw));
    check_scripts(chinese, (GectrainOptions){.tokenized = true}, cut, GEC_COUNT(cut));
}

static void addresses_code_and_unseen_characters_are_left_alone(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"It are at https://a.org/she/go?pear=1&b=%20 now.", "It is at Delta now .",
         "It is at https://a.org/she/go?pear=1&b=%20 now."},
        {"He mail to go@a.org or a.com/go.", "He mails to Delta or Sigmas .",
         "He mails to go@a.org or a.com/go."},
        {"He run the `git go it` here.", "He runs the Delta here .", "He runs the `git go it` here."},
        {"He see to ꙮberg and me 🐙.", "He sees to berg and me .", "He sees to ꙮberg and me 🐙."},
        {"10 - 7 (3)", "10 , 7 ( 3 )", "10 - 7 (3)"},
        {"## 1. Dog run far.", "Dog runs far .", "## 1. Dog runs far."},
    };
    check_scripts(ENGLISH, RAW, cases, GEC_COUNT(cases));
    const char *text = "I go `to go`, don`t go.\n```\ngo\n```\nK-go-7, pear, a pear tree, ago.";
    assert_string_equal(fixed(text, RAW),
                        "I goes `to go`, don`t goes.\n```\ngo\n```\nK-go-7, pears, a pears tree, ago.");
    assert_string_equal(fixed("`go` on.", (GectrainOptions){.edit_all = true}), "`goes` on.");
    GectrainOptions options = {.keep_words = (const char *[]){"pear tree", "g", "", NULL},
                               .keep_patterns = (const char *[]){"\\p{Lu}-\\w+-X", NULL}};
    assert_string_equal(fixed("É-go-X, go, pear, a pear tree.", options),
                        "É-go-X, goes, pears, a pear tree.");
}

// In each text, "go" is code and "pear" is prose.
static void blocks_of_code_are_left_alone(void **state)
{
    (void)state;
    const char *const texts[] = {
        "~~~python\ngo\n```\ngo\n~~~\nA pear.",
        "````\n```\ngo\n```` x\n     ````\ngo\n`````  \nA pear.",
        "- ```sh\n  go\n  ```\nA pear.\n100. ```\n     go\n     ```\nA pear.",
        "> ```\n> go\n> ```\n> A pear.\n> ```\n> go\nA pear.",
        "A pear.\n\n    int x = f(a, b);\n    we go\n\n\tgo on\n\n    A pear in an\n    old pear;",
        "\tgit go\n\n# A pear\n    run(a, go)\nA pear.\n\n    go --fast",
        "    A pear (red) is 1 = 1.\n\n\tDear pear\n\n    i like a pear\n\n    - a pear = b\n~~~ a pear ~~~",
    };
    for (size_t i = 0; i < GEC_COUNT(texts); i++) {
        const char *output = fixed(texts[i], RAW);
        if (strstr(output, "goes") || strstr(output, "pear ") || strstr(output, "pear.") ||
            strstr(output, "pear\n") || strstr(output, "pear;"))
            fail_msg("%s", output);
    }
    GectrainResult *result = gectrain_correct(stub_model(fix_rule, ENGLISH), "```\n```\n~~~\ngo", NULL, NULL);
    assert_int_equal(result->open_fence_line, 3);
    gectrain_result_free(result);
}

static void no_word_is_added_beside_what_the_model_cannot_read(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"Go `a` to school.", "Go Delta to $ustom to school .", "Go `a` to school."},
        {"Go to ꙮberg now.", "Go to x to ꙮberg now .", "Go to ꙮberg now."},
        {"We see 🐙 at sea.", "We see 🐙 x y sea .", "We see 🐙 at sea."},
        {"If so see a.org dog say.", "If so , see Delta , dogs say .", "If so, see a.org, dogs say."},
        {"We dont 🐙 at sea.", "We do n't 🐙 at the sea .", "We don't 🐙 at the sea."},
    };
    check_scripts(ENGLISH, RAW, cases, GEC_COUNT(cases));
    const char *const listed[][3] = {{"We use Foo now.", "We use the Foo now .", "We use the Foo now."}};
    check_scripts(ENGLISH, (GectrainOptions){.keep_words = (const char *[]){"Foo", NULL}}, listed, 1);
}

static void hosts_and_files_are_told_from_a_missing_space(void **state)
{
    (void)state;
    const char *const names[] = {"example.ai", "shop.example.it", "example.to/a", "a.museum:80", "main.rs",
                                 "setup.cfg",  "config.yaml",     "song.mp3",     "A.COM",       "[a](b/c)"};
    const char *const prose[] = {"home.it", "home.they", "home.We", "e.g.", "3.50"};
    for (size_t i = 0; i < GEC_COUNT(names) + GEC_COUNT(prose); i++) {
        bool is_kept[32] = {0}, is_name = i < GEC_COUNT(names);
        gec_protect_code(is_name ? names[i] : prose[i - GEC_COUNT(names)], is_kept);
        assert_int_equal(is_kept[2], is_name);
    }
}

static void numbers_stay_as_they_are(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"It are number 48213977 now.", "It is number 4821397 now .", "It is number 48213977 now."},
        {"Call 555-0134 now.", "Call 55 - 0134 now .", "Call 555-0134 now."},
        {"Call 555-0134 now.", "Call 555 0134 now .", "Call 555-0134 now."},
        {"Take 2.5 or 1 2 now.", "Take 25 or 12 now .", "Take 2.5 or 1 2 now."},
        {"Take 5 or so now.", "Take or 6 so now .", "Take 5 or so now."},
        {"Take some now.", "Take 7 now .", "Take some now."},
        {"In 1987 20 came 2th.", "In 1987 , 20 came 2nd .", "In 1987, 20 came 2nd."},
    };
    check_scripts(ENGLISH, RAW, cases, GEC_COUNT(cases));
    const char *const cut[][3] = {{"it are ٤٨ or 48", "it is ٤٨ or 4", "it is ٤٨ or 48"},
                                  {"it is 48", "it is 4", "it is 4"}};
    check_scripts(UKRAINIAN, (GectrainOptions){.tokenized = true}, cut, 1);
    check_scripts(ENGLISH, (GectrainOptions){.tokenized = true, .edit_all = true}, cut + 1, 1);
}

static void touching_edits_at_a_cut_stand_or_fall_together(void **state)
{
    (void)state;
    const char *const cases[][3] = {
        {"He know that its", "He knows that it '", "He knows that its"},
        {"He know that its", "He knows that it 's", "He knows that its"},
        {"Those is dog", "Those are dogs", "Those are dogs"},
    };
    check_scripts(ENGLISH, RAW, cases, GEC_COUNT(cases));
}

static void a_floor_keeps_the_surer_edits(void **state)
{
    (void)state;
    assert_string_equal(fixed("She go for pear.", (GectrainOptions){.min_confidence = 0.7}),
                        "She goes for pear.");
}

// Is sure of "an", and half sure of what follows it.
static void dropping_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    scripted_rule(stub, source, prefix, weights);
    if (prefix.count == 2)
        weights[stub_id(stub, "x")] = weights[stub_id(stub, "y")] = 0.5;
}

static void a_deletion_is_as_sure_as_the_choice_that_shows_it(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"As an an ox.", "As an ox ."}, {"As an antelope.", "As an ##telope ."}};
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        script = cases[i][1];
        GectrainModel *model = stub_model(dropping_rule, ENGLISH);
        model->models.opened.seq2seq.decoder.codec.decode = stub_decode;
        GectrainResult *result = gectrain_correct(model, cases[i][0], &(GectrainOptions){.beam = 1}, NULL);
        assert_int_equal(result->n_edits, 1);
        assert_near(result->edits->confidence, 0.5, 1e-6);
        gectrain_result_free(result);
    }
}

// Treats whatever it is given as a whole sentence.
static void completing_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    if (prefix.count == 0)
        weights[stub_id(stub, "So")] = 1;
    else if (prefix.count == source.count)
        weights[stub_id(stub, "!")] = 1;
    else
        fix_rule(stub, source, (GecIds){NULL, prefix.count - 1}, weights);
}

static void a_cut_is_not_taken_for_a_sentences_end(void **state)
{
    (void)state;
    GectrainModel *model = stub_model(completing_rule, ENGLISH);
    assert_string_equal(
        corrected(model, "we go to the market to buy a\n  red pear and go back with\nit.\n\nwe sit.", RAW),
        "So we goes to the market to buy a\n  red pears and goes back with\nit.!\n\nSo we sit.!");
    script = "Extraordinarily enough , it is n't true .";
    assert_string_equal(
        corrected(stub_model(scripted_rule, ENGLISH), "Extraordinarily enough, it is\nnot true.", RAW),
        "Extraordinarily enough, it isn't\ntrue.");
    const char *words = "";
    for (int i = 0; i < 300; i++)
        words = format("%s a", words);
    assert_string_equal(corrected(model, words + 1, RAW), format("So%s!", words));
}

static const char *repeated(const char *unit, size_t size_bytes, const char *ending)
{
    GecError err;
    char *text = GEC_NEW(test_arena(), char, size_bytes + strlen(unit) + strlen(ending) + 1, &err),
         *end = text;
    while (end < text + size_bytes)
        end = stpcpy(end, unit);
    stpcpy(end, ending);
    return text;
}

// Time in the square of these lengths would not end.
static void a_megabyte_line_is_corrected_to_its_end(void **state)
{
    (void)state;
    const char *const units[] = {"THE FERRY LEFT AT NOON. ",
                                 "extraordinarily ",
                                 "abcdefghijklmnopqrstuvwxyz,",
                                 "a",
                                 ".",
                                 "x.",
                                 "``` ",
                                 "://"};
    for (size_t i = 0; i < GEC_COUNT(units); i++)
        assert_true(strcmp(fixed(repeated(units[i], 1 << 20, " she go home."), (GectrainOptions){.beam = 1}),
                           repeated(units[i], 1 << 20, " she goes home.")) == 0);
}

static const char *random_text(GecRandom *random)
{
    static const char *const COMMON[] = {" ",   " ", " ",     " ",  "\t", "\u00A0", "\n",     "\r\n",
                                         "\r",  ".", ",",     "?",  "'",  "’",      "\"",     "“",
                                         "-",   "—", "(",     ")",  "`",  "go",     "The",    "don't",
                                         "I’m", "5", "a.org", "我", "。", "🐙",      "\u0301", "\uFEFF"};
    const char *text = "";
    for (size_t n_left = gec_draw_below(random, 24); n_left; n_left--) {
        uint32_t any = 1 + gec_draw_below(random, gec_draw_below(random, 2) ? 0x2100 : 0x10FFFF);
        char bytes[U8_MAX_LENGTH + 1] = "";
        int length = 0;
        U8_APPEND_UNSAFE(bytes, length, U_IS_SURROGATE(any) ? 'x' : any);
        text = format("%s%s", text,
                      gec_draw_below(random, 5) ? COMMON[gec_draw_below(random, GEC_COUNT(COMMON))] : bytes);
    }
    return text;
}

static void meddling_rule(Stub *stub, GecIds source, GecIds prefix, double *weights)
{
    static const char *const WORDS[] = {"a", ",", ".", "\"", "'", "n't", "-", "(", "not"};
    GecRandom random = {.key = 131 * source.count + source.items[0]};
    int32_t target[400] = {0};
    int count = 0;
    for (int i = 0; i < source.count; i++) {
        while (gec_draw_below(&random, 5) == 0)
            target[count++] = stub_id(stub, WORDS[gec_draw_below(&random, GEC_COUNT(WORDS))]);
        if (gec_draw_below(&random, 5) || i + 1 == source.count)
            target[count++] = source.items[i];
    }
    copy_rule(stub, (GecIds){target, count}, prefix, weights);
}

static void random_text_survives(void **state)
{
    (void)state;
    GecRandom random = {.key = 8};
    const GecTextStyle styles[] = {ENGLISH, UKRAINIAN, {.by_character = true}};
    int n_changed = 0;
    for (size_t s = 0; s < GEC_COUNT(styles); s++) {
        GectrainModel *model = stub_model(copy_rule, styles[s]);
        Stub *stub = (Stub *)model->models.opened.seq2seq.decoder.predictor;
        for (int round = 0; round < 1500; round++) {
            const char *text = random_text(&random);
            GectrainOptions options = {.tokenized = round % 3 == 0, .edit_all = round % 2};
            stub->n_words = GEC_N_SPECIAL_IDS;
            stub->rule = copy_rule;
            assert_string_equal(corrected(model, text, options), text);
            stub->rule = meddling_rule;
            const char *output = corrected(model, text, options);
            assert_true(gec_utf8_is_text(output, strlen(output)));
            n_changed += strcmp(output, text) != 0;
        }
    }
    assert_true(n_changed > 2000);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    GectrainError error;
    GectrainModel *model = stub_model(copy_rule, ENGLISH);
    assert_null(gectrain_correct(model, "Fine.\ncaf\xE9", NULL, &error));
    assert_contains(error.message, "line 2");
    const GectrainOptions wrong[] = {{.lambda = gectrain_lambda(model, "recall")},
                                     {.lambda = -1},
                                     {.min_confidence = 2},
                                     {.beam = 65},
                                     {.keep_patterns = (const char *[]){"(", NULL}}};
    for (size_t i = 0; i < GEC_COUNT(wrong); i++)
        assert_null(gectrain_correct(model, "Fine.", &wrong[i], NULL));
    assert_null(gectrain_open(NULL, 0, NULL, NULL));
    assert_null(gectrain_open((const char *[]){"absent.h5"}, 1, NULL, &error));
    assert_contains(error.message, "absent.h5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_edits_change),
        cmocka_unit_test(tokenised_lines_are_protected_too),
        cmocka_unit_test(models_get_tokenised_lines_as_the_text_that_they_learnt_from),
        cmocka_unit_test(edits_follow_the_writers_typography),
        cmocka_unit_test(chinese_keeps_its_spaces_or_its_words),
        cmocka_unit_test(addresses_code_and_unseen_characters_are_left_alone),
        cmocka_unit_test(blocks_of_code_are_left_alone),
        cmocka_unit_test(no_word_is_added_beside_what_the_model_cannot_read),
        cmocka_unit_test(hosts_and_files_are_told_from_a_missing_space),
        cmocka_unit_test(numbers_stay_as_they_are),
        cmocka_unit_test(touching_edits_at_a_cut_stand_or_fall_together),
        cmocka_unit_test(a_floor_keeps_the_surer_edits),
        cmocka_unit_test(a_deletion_is_as_sure_as_the_choice_that_shows_it),
        cmocka_unit_test(a_cut_is_not_taken_for_a_sentences_end),
        cmocka_unit_test(a_megabyte_line_is_corrected_to_its_end),
        cmocka_unit_test(random_text_survives),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
