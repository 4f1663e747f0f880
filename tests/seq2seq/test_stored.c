// format-N.h5 is a tiny fused model, trained on sample/ and stored in that format version. Never replace one:
// they stand for the models that users have. Their mistakes are part of what must not change.
#include <stdlib.h>

#include "support/runs.h"

static void test_format_1_opens_whole(void **state)
{
    (void)state;
    json_t *info = parse_json(run("$GECTRAIN info tests/seq2seq/format-1.h5 --json").out);
    assert_string_equal(json_string_value(json_at(info, "weights_digest")),
                        "1a800740300535a9a1d31d74100fdfb2a088201ee887cc6bc3481870b908aa2d");
    assert_near(json_number_value(json_at(info, "lambdas.balance")), 0.75, 0);
}

static void test_format_1_corrects_as_it_did(void **state)
{
    (void)state;
    assert_string_equal(
        run("$GECTRAIN correct tests/seq2seq/format-1.h5 sample/try.txt --tokenized --device cpu").out,
        "My sister goes to the market every day .\n"
        "Yesterday Tom bought an umbrella .\n"
        "There are three apppple in the kitchen .\n"
        "We wants to write a letter .\n"
        "Her friends are waiting for the bus .\n");
}

static void test_format_2_opens_whole_and_works_as_it_did(void **state)
{
    (void)state;
    static const char *const MODELS[][2] = {
        {"tests/seq2seq/format-2.h5", "d78f7e192ce1d7e32af1e9a8e48e4b12753d8ba1986d99a9b992783293f51c80"},
        {"tests/seq2seq/format-2-int8.h5",
         "dd8b7bda74c26d65f110a53f974d71f1ce1c2eee42851d555dfd47ea4a337abb"},
    };
    for (size_t i = 0; i < GEC_COUNT(MODELS); i++) {
        const char *model = MODELS[i][0];
        json_t *info = parse_json(run("$GECTRAIN info %s --json", model).out);
        assert_string_equal(json_string_value(json_at(info, "weights_digest")), MODELS[i][1]);
        assert_near(json_number_value(json_at(info, "lambdas.recall")), 2.4, 0);
        assert_string_equal(run("$GECTRAIN correct %s sample/try.txt --tokenized --device cpu", model).out,
                            "My sister goes to the market every day .\n"
                            "Yesterday Tom bought an umbrella .\n"
                            "There are three apples in the kitchen .\n"
                            "We want to write a letter .\n"
                            "Her friends are waiting for the bus .\n");
        assert_string_equal(
            run("$GECTRAIN detect %s sample/try.txt --device cpu | awk '$3 > 0.8 { print $1 }'", model).out,
            "buys\napple\n");
    }
}

static void test_format_3_opens_whole_and_works_as_it_did(void **state)
{
    (void)state;
    const char *model = "tests/seq2seq/format-3.h5";
    json_t *info = parse_json(run("$GECTRAIN info %s --json", model).out);
    assert_string_equal(json_string_value(json_at(info, "weights_digest")),
                        "a76995cd89d450abd3932c99cd75caf6d8bbb2cc71816b685c6423bcf4a09476");
    assert_near(json_number_value(json_at(info, "floors.balance")), 0.55, 0);
    assert_string_equal(run("$GECTRAIN correct %s sample/try.txt --tokenized --device cpu --format jsonl | "
                            "jq -r '.edits[] | \"\\(.replacement) \\(.type) \\(100 * .confidence | round)\"'",
                            model)
                            .out,
                        "bought R:VERB:TENSE 86\nan R:DET 86\napples R:NOUN:NUM 76\nwrite R:VERB:FORM 95\n"
                        "are R:VERB:SVA 94\n");
}

static void test_output_is_the_same_each_time_and_in_any_locale(void **state)
{
    (void)state;
    const char *path =
                   scratch_file("raw.txt", "Whose turn is it?\nMy sister go to the caf\xC3\xA9 every day.\n"),
               *first = NULL;
    for (int i = 0; i < 5; i++) {
        Outcome outcome =
            run("LC_ALL=%s $GECTRAIN correct tests/seq2seq/format-2.h5 %s --format jsonl --lambda recall",
                i % 2 ? "C" : "C.UTF-8", path);
        assert_contains(outcome.out, "goes");
        assert_string_equal(outcome.out, first = first ? first : outcome.out);
    }
}

static long count_edits(const char *preset)
{
    return strtol(
        run("sed -n 's/^S //p' sample/dev.m2 | $GECTRAIN correct tests/seq2seq/format-2.h5 --tokenized "
            "--format m2 --lambda %s | grep -c '^A [0-9]'",
            preset)
            .out,
        NULL, 10);
}

static void test_precision_edits_less_than_recall(void **state)
{
    (void)state;
    assert_in_range(count_edits("precision"), 1, count_edits("recall") - 1);
}

static void test_a_combination_of_format_3_corrects_as_it_did(void **state)
{
    (void)state;
    const char *model =
        "tests/seq2seq/format-3-combination.h5"; // of the sample in ROT13, so it needs no English word lists
    json_t *info = parse_json(run("$GECTRAIN info %s --json", model).out);
    assert_string_equal(json_string_value(json_at(info, "weights_digest")),
                        "293cf89c26d283d57184ae265f8bd343f5b02bfaa1af31976185c62edc039b5f");
    json_t *line = parse_json(run("echo 'ur fbzrgvzrf obeebjf n pbng .' | $GECTRAIN correct %s --tokenized "
                                  "--device cpu --format jsonl",
                                  model)
                                  .out);
    assert_string_equal(json_string_value(json_at(line, "corrected")), "Hr fbzrgvzrf obeebjf n pbng .");
    assert_near(json_number_value(json_at(json_array_get(json_at(line, "edits"), 0), "confidence")), 0.8777,
                1e-3);
    assert_contains(run("echo a b | $GECTRAIN noise --reverse %s edit_table=0 back_translation=1", model).err,
                    "no seq2seq model");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_format_1_opens_whole),
        cmocka_unit_test(test_format_1_corrects_as_it_did),
        cmocka_unit_test(test_format_2_opens_whole_and_works_as_it_did),
        cmocka_unit_test(test_format_3_opens_whole_and_works_as_it_did),
        cmocka_unit_test(test_output_is_the_same_each_time_and_in_any_locale),
        cmocka_unit_test(test_precision_edits_less_than_recall),
        cmocka_unit_test(test_a_combination_of_format_3_corrects_as_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
