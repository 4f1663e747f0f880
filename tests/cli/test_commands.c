#include "base/utf8.h"
#include "support/runs.h"

static void test_every_command_has_help(void **state)
{
    (void)state;
    GecError err;
    GecWords commands;
    const char *listed = run("$GECTRAIN --help | sed '1,/^commands:/d' | awk '{ print $1 }'").out;
    assert_contains(listed, "correct\n");
    assert_ok(gec_words_split(format("x.ini %s", listed), test_arena(), &commands, &err));
    for (size_t i = 0; i < commands.count; i++) {
        Outcome outcome = run("$GECTRAIN %s --help", commands.items[i]);
        assert_int_equal(outcome.status, 0);
        assert_contains(outcome.out, format("usage: gectrain %s", i ? commands.items[i] : "CONFIG"));
        assert_int_equal(run("$GECTRAIN %s --no-such-flag", commands.items[i]).status, 2);
    }
    assert_int_equal(run("$GECTRAIN").status, 2);
    assert_int_equal(run("$GECTRAIN corect").status, 2);
    assert_int_equal(run("$GECTRAIN absent.ini").status, 1);
}

static const char *complete(const char *words)
{
    return run("bash -c '. <($GECTRAIN manual --format bash); COMP_WORDS=(gectrain %s); "
               "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
               "_gectrain gectrain \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo ${COMPREPLY[*]}'",
               words)
        .out;
}

static void test_the_manual_and_completion_follow_the_tables(void **state)
{
    (void)state;
    const char *page = run("$GECTRAIN manual").out;
    assert_contains(page, "\\-\\-dry\\-run");
    assert_contains(page, "\\fBtrain.max_updates\\fR");
    assert_string_equal(complete("cor"), "correct\n");
    assert_string_equal(complete("score --go"), "--gold\n");
    assert_string_equal(complete("correct --device \"\""), "auto cpu cuda\n");
    assert_string_equal(complete("x.ini train.max_u"), "train.max_updates=\n");
    assert_string_equal(complete("correct READ"), "README.md\n");
}

static void test_doctor_passes(void **state)
{
    (void)state;
    Outcome outcome = run("$GECTRAIN doctor");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "attention_backward");
    assert_contains(outcome.out, "BERT-fuse");
}

static void test_bench_cuts_batches_as_the_baseline_does(void **state)
{
    (void)state;
    // Ten batches of one length each. Python's random.seed(1) and shuffle put those of 26, 28 and 29 first.
    const char *lengths =
        scratch_file("lengths.tsv", run("for n in $(seq 20 29); do printf '3\\t%%d\\n' $n; done").out);
    const char *flags = format("--arch small --vocab 100 --device cpu --lengths %s", lengths);
    json_t *train = parse_json(run("$GECTRAIN bench train --max-tokens 30 %s", flags).out);
    assert_int_equal(json_integer_value(json_at(train, "tokens")), 26 + 28 + 29);
    assert_true(json_number_value(json_at(train, "target_tokens_per_s")) > 0);
    json_t *decode = parse_json(run("$GECTRAIN bench decode --sentences 4 %s", flags).out);
    assert_true(json_number_value(json_at(decode, "sentences_per_s")) > 0);
    assert_contains(run("$GECTRAIN bench train --lengths %s", scratch_file("bad.tsv", "3\t4\n5\n")).err,
                    "bad.tsv:2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_every_command_has_help),
                                       cmocka_unit_test(test_the_manual_and_completion_follow_the_tables),
                                       cmocka_unit_test(test_doctor_passes),
                                       cmocka_unit_test(test_bench_cuts_batches_as_the_baseline_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
