#include <stdio.h>

#include "base/random.h"
#include "support/support.h"

#define BY "|||REQUIRED|||-NONE-|||"

static const char THREE_ANNOTATORS[] = "S Cat sleep here .\n"
                                       "A 0 0|||M:DET|||The" BY "0\n"
                                       "A 0 1|||R:ORTH|||cat" BY "0\n"
                                       "A 1 2|||R:VERB:SVA|||sleeps" BY "0\n"
                                       "A 0 1|||R:NOUN:NUM|||Cats" BY "1\n"
                                       "A -1 -1|||noop|||-NONE-" BY "2\n\n";

static Outcome convert(const char *text, const char *flags)
{
    return run("$GECTRAIN convert %s %s", scratch_file("input", text), flags);
}

static void assert_gives(Outcome outcome, const char *expected)
{
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    assert_string_equal(outcome.out, expected);
}

static void assert_fails(Outcome outcome, int status, const char *cause)
{
    assert_int_equal(outcome.status, status);
    assert_contains(outcome.err, cause);
    assert_string_equal(outcome.out, "");
}

static void parallel_text_becomes_typed_m2(void **state)
{
    (void)state;
    const char *first = scratch_file("first", "She goes home .\r\n\r\n\r\n");
    const char *second = scratch_file("second", "\xEF\xBB\xBFShe  go home .");
    assert_gives(convert("She go home .\n", format("%s %s --to m2", first, second)),
                 "S She go home .\nA 1 2|||R:VERB:SVA|||goes" BY "0\nA -1 -1|||noop|||-NONE-" BY "1\n\n");
    assert_gives(convert("Source\tTarget\n\nShe go\tShe goes\t\t\n", "--to m2 --language neutral"),
                 "S She go\nA 1 2|||R|||goes" BY "0\n\n");
}

static const char *random_sentence(GecRandom *random)
{
    static const char *const words[] = {
        "the", "The",   "a", "cat", "cats",   "'s",   "go", "to",    ",",  "-", "|",        "||", "|||",
        "a|",  "|a||b", "S", "A",   "-NONE-", "noop", "\"", "ґанок", "猫", "c", "REQUIRED", "0",  "literal"};
    const char *text = "";
    for (size_t n_left = gec_draw_below(random, 6); n_left > 0; n_left--)
        text = format("%s%s%s", text, *text ? " " : "", words[gec_draw_below(random, GEC_COUNT(words))]);
    return text;
}

static void random_pairs_come_back_whole(void **state)
{
    (void)state;
    GecRandom random = {.key = 1};
    const char *paths[] = {scratch_path("source"), scratch_path("first"), scratch_path("second")};
    for (size_t i = 0; i < GEC_COUNT(paths); i++) {
        FILE *stream = fopen(paths[i], "w");
        assert_non_null(stream);
        fputs(i == 0 ? "source\nWe met ar The the dock .\n" : "target\nWe met at The dock .\n", stream);
        for (int line = 0; line < 3000; line++) { // most lines start alike, as real pairs do
            const char *text = random_sentence(&random);
            fprintf(stream, "%s%s\n",
                    line % 2 ? ""
                    : *text  ? "Yesterday the harbour was closed "
                             : "Closed",
                    text);
        }
        fclose(stream);
    }
    const char *m2 = scratch_path("pairs.m2");
    for (int is_english = 0; is_english < 2; is_english++) {
        const char *to_m2 = format("--to m2 --language %s", is_english ? "english" : "neutral");
        assert_gives(
            run("$GECTRAIN convert %s %s %s %s --output %s", paths[0], paths[1], paths[2], to_m2, m2), "");
        assert_gives(run("$GECTRAIN convert %s --to source", m2), read_file(paths[0]));
        assert_gives(run("$GECTRAIN convert %s --to target --annotator 0", m2), read_file(paths[1]));
        assert_gives(run("$GECTRAIN convert %s --to target --annotator 1", m2), read_file(paths[2]));
        assert_gives(run("$GECTRAIN convert - --to m2 < %s", m2), read_file(m2));
        // In a table, a blank cell is no correction.
        const char *rows =
            run("$GECTRAIN convert %s --to tsv --annotator all | grep -vP '\\t(\\t|$)'", m2).out;
        assert_gives(
            run("$GECTRAIN convert %s --columns 1,2,3 %s | $GECTRAIN convert - --to tsv --annotator all",
                scratch_file("rows.tsv", rows), to_m2),
            rows);
    }
}

static void annotators_are_never_mixed(void **state)
{
    (void)state;
    Outcome by_default = convert(THREE_ANNOTATORS, "--to target");
    assert_gives(by_default, "The cat sleeps here .\n");
    assert_contains(by_default.err, "using annotator 0");
    assert_gives(convert(THREE_ANNOTATORS, "--to tsv --annotator 1"),
                 "Cat sleep here .\tCats sleep here .\n");
    assert_gives(convert(THREE_ANNOTATORS, "--to target --annotator 2"), "Cat sleep here .\n");
    assert_gives(convert(THREE_ANNOTATORS, "--to tsv --annotator all"),
                 "Cat sleep here .\tThe cat sleeps here .\tCats sleep here .\tCat sleep here .\n");
    assert_gives(convert(THREE_ANNOTATORS, "--to m2"), THREE_ANNOTATORS);
    assert_gives(convert(THREE_ANNOTATORS, "--to m2 --annotator 1"),
                 "S Cat sleep here .\nA 0 1|||R:NOUN:NUM|||Cats" BY "0\n\n");
    assert_fails(convert(THREE_ANNOTATORS, "--to target --annotator 3"), 1, "no annotator 3");
    assert_fails(convert(THREE_ANNOTATORS, "--to target --annotator all"), 2, "choose one");
    assert_fails(convert(THREE_ANNOTATORS, "--to target --annotator first"), 2, "'first'");
}

static Outcome convert_edit(const char *edit, const char *flags)
{
    return convert(format("S Fine .\n\nS We is very here .\nA %s" BY "0\n", edit), flags);
}

static void markup_never_enters_the_text(void **state)
{
    (void)state;
    assert_gives(convert_edit("2 3|||U:ADV|||", "--to target"), "Fine .\nWe is here .\n");
    assert_gives(convert_edit("2 3|||U:ADV|||-NONE-", "--to target"), "Fine .\nWe is here .\n");
    assert_gives(convert_edit("1 2|||SVA|||are||were", "--to target"), "Fine .\nWe are very here .\n");
    assert_contains(convert_edit("1 2|||SVA|||are||were", "--to m2").out, "|||are||were" BY "0");
    assert_gives(convert_edit("1 2|||UNK|||is", "--to target"), "Fine .\nWe is very here .\n");
    static const char *const formats[] = {"m2", "tsv", "target", "ged"};
    for (size_t i = 0; i < GEC_COUNT(formats); i++)
        assert_fails(convert_edit("8 9|||R:OTHER|||x", format("--to %s", formats[i])), 1, "input:4:");
}

static void edits_become_labels_and_back(void **state)
{
    (void)state;
    assert_contains(convert_edit("1 2|||UNK|||is", "--to ged").out, ".\tc\n\nWe\tc\nis\ti\nvery\tc\n");
    assert_contains(convert_edit("5 5|||M|||!", "--to ged").out, "here\tc\n.\ti\n\n");
    assert_contains(convert_edit("5 5|||M|||!", "--to ged --drop-final-insert").out, "here\tc\n.\tc\n\n");
    static const char labels[] = "\\\"\tc\nYes\tc\nwe\ti\ngo\tc\n\n";
    assert_gives(convert("\" Yes we go\t\" Yes , we go\n", "--to ged"), labels);
    assert_gives(convert(labels, "--to ged"), labels);
    assert_gives(convert(labels, "--to m2"), "S \" Yes we go\nA 2 3|||UNK|||we" BY "0\n\n");
    assert_gives(convert(labels, "--to source"), "\" Yes we go\n");
    assert_fails(convert(labels, "--to tsv"), 1, "no corrections");
    assert_contains(convert("\ta\nb\tb\n", "--to ged").err, "left out: 1");
}

static void chinese_is_cut_into_characters(void **state)
{
    (void)state;
    static const char m2[] = "S 我 去 学 校\nA 2 2|||M|||了" BY "0\nA -1 -1|||noop|||-NONE-" BY "1\n\n";
    assert_gives(convert("我去学校\t我去了学校\t没有错误\n", "--to m2 --language characters"), m2);
    assert_gives(convert("S 我 去 学校\nA 1 2|||S|||去了" BY "0\nA -1 -1|||noop|||-NONE-" BY "1\n",
                         "--to m2 --language characters"),
                 m2);
    assert_gives(convert("1\t我去学校\t我去了学校\t没有错误\n", "--to m2"), m2);
    assert_gives(convert("1\t2\t我去学校\t我去了学校\t我去学校\n", "--to m2"), m2);
    assert_gives(convert(m2, "--to tsv --language characters"), "我去学校\t我去了学校\n");
}

static void essays_become_sentences_or_paragraphs(void **state)
{
    (void)state;
    const char *essay =
        "{\"edits\": [[0, [[6, 6, \"e\"], [14, 15, \"\"], [18, 18, \".\"], [23, 25, \"does\"], "
        "[32, 36, null], [36, 39, \", w\"]]]], \"id\": 1, "
        "\"text\": \"Zo\\u00eb gos to any one\\n\\nHe don't go home. We stay. Fine.\"}\n";
    assert_gives(convert(essay, "--to m2 --language neutral"),
                 "S Zoë gos to any one\nA 1 2|||R|||goes" BY "0\nA 3 5|||R|||anyone" BY "0\nA 5 5|||M|||." BY
                 "0\n\n"
                 "S He do n't go home . We stay .\nA 1 2|||R|||does" BY "0\nA 4 5|||UNK|||home" BY "0\n"
                 "A 5 7|||R|||, we" BY "0\n\nS Fine .\nA -1 -1|||noop|||-NONE-" BY "0\n\n");
    assert_contains(convert(essay, "--to m2").out, "A 3 5|||R:ORTH|||anyone");
    assert_gives(convert(essay, "--to tsv --raw"),
                 "Zoë gos to any one\tZoë goes to anyone.\n"
                 "He don't go home. We stay. Fine.\tHe doesn't go home, we stay. Fine.\n");
}

static void pairs_go_through_csv_and_the_tokeniser(void **state)
{
    (void)state;
    const char *csv = "source,target\n\"Say \"\"hi\"\", Mia\",\"Say \"\"hi\"\", Mia.\"\n";
    assert_gives(convert("Say \"hi\", Mia\tSay \"hi\", Mia.\n", "--to csv"), csv);
    assert_gives(convert(csv, "--to tsv --tokenize"), "Say \" hi \" , Mia\tSay \" hi \" , Mia .\n");
    assert_gives(convert("Будь-хто - так.\tБудь-хто — так.\n", "--to tsv --tokenize"),
                 "Будь-хто - так .\tБудь-хто — так .\n");
    assert_gives(convert("a,\"b\nd\"\n", "--to tsv --from csv"), "a\tb d\n");
    assert_gives(convert("caf\xE9\tb\n", "--to source --encoding windows-1252"), "café\n");
    assert_fails(convert("S a\n", "--to tsv --tokenize"), 2, "for plain text");
    assert_fails(convert("a\tb\n", "--to tsv --raw"), 2, "for JSON essays");
}

static void a_model_is_stored_again_and_never_overwritten(void **state)
{
    (void)state;
    const char *model = "tests/seq2seq/format-1.h5", *copy = scratch_path("copy.h5");
    assert_gives(run("$GECTRAIN convert %s --to h5 --output %s", model, copy), "");
    assert_gives(run("$GECTRAIN correct %s sample/try.txt", copy),
                 run("$GECTRAIN correct %s sample/try.txt", model).out);
    assert_fails(run("$GECTRAIN convert %s --to h5 --int8 --output %s", model, copy), 1, "is there already");
    assert_gives(run("$GECTRAIN convert %s --to h5 --int8 --output %s8", model, copy), "");
    assert_int_equal(run("test $(wc -c <%s8) -lt $(wc -c <%s)", copy, copy).status, 0);
    assert_gives(run("$GECTRAIN convert %s --to hf-bert --output %s", model, scratch_path("bert")), "");
    assert_contains(read_file(scratch_path("bert/config.json")), "\"bert\"");
    assert_fails(run("$GECTRAIN convert %s --to hf", model), 2, "--output");
}

static void bad_input_is_named_and_nothing_is_written(void **state)
{
    (void)state;
    const char *kept = scratch_file("kept", "a\nb\nc\n");
    Outcome unequal = convert("a\nb\n", format("%s --to m2", kept));
    assert_fails(unequal, 1, "has 3 lines but");
    assert_contains(unequal.err, "input has 2");
    assert_fails(convert("a\tb\nc d\n", "--to m2"), 1, "input:2: the line has no tab");
    assert_fails(convert("", "--to m2"), 1, "holds no sentences");
    assert_fails(convert("a\tb\n", ""), 2, "--to");
    assert_fails(convert(THREE_ANNOTATORS, format("%s --to tsv", kept)), 2, "input is M2");
    assert_fails(
        run("(printf 'a\\tb\\na\\t'; yes b | head -50001 | tr '\\n' ' ') | $GECTRAIN convert - --to m2"), 1,
        ":2: cannot align");
    assert_fails(convert_edit("8 9|||R|||x", format("--to tsv --output %s", kept)), 1, "does not fit");
    assert_string_equal(read_file(kept), "a\nb\nc\n");
}

static void only_english_edits_need_the_word_lists(void **state)
{
    (void)state;
    const char *command = format("GECTRAIN_WORD_LISTS=%s $GECTRAIN convert %s", scratch_path("nowhere"),
                                 scratch_file("input", "a\tb\n"));
    assert_fails(run("%s --to m2", command), 1, "wordnet-base");
    assert_gives(run("%s --to target", command), "b\n");
}

static void assert_round_trip(const char *tsv_command, const char *language)
{
    const char *flags = format("--annotator all --language %s", language);
    Outcome pairs = run("%s | $GECTRAIN convert - --to tsv %s", tsv_command, flags);
    assert_int_equal(pairs.status, 0);
    assert_gives(run("$GECTRAIN convert %s --to m2 %s | $GECTRAIN convert - --to tsv %s",
                     scratch_file("pairs.tsv", pairs.out), flags, flags),
                 pairs.out);
}

static void real_corpora_come_back_whole(void **state)
{
    (void)state;
    const char *all_pairs = "$GECTRAIN convert --to tsv --annotator all";
    assert_round_trip(format("%s %s", all_pairs, corpus_path("conll14/official-2014.combined.m2")),
                      "english");
    assert_round_trip(format("%s %s", all_pairs, corpus_path("ua-gec/valid.m2")), "neutral");
    assert_round_trip(format("cat %s", corpus_path("mucgec/MuCGEC_dev.txt")), "characters");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parallel_text_becomes_typed_m2),

        cmocka_unit_test(random_pairs_come_back_whole),
        cmocka_unit_test(annotators_are_never_mixed),
        cmocka_unit_test(markup_never_enters_the_text),
        cmocka_unit_test(edits_become_labels_and_back),
        cmocka_unit_test(chinese_is_cut_into_characters),
        cmocka_unit_test(essays_become_sentences_or_paragraphs),
        cmocka_unit_test(pairs_go_through_csv_and_the_tokeniser),
        cmocka_unit_test(a_model_is_stored_again_and_never_overwritten),
        cmocka_unit_test(bad_input_is_named_and_nothing_is_written),
        cmocka_unit_test(only_english_edits_need_the_word_lists),
        cmocka_unit_test(real_corpora_come_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
