// How a run finds, reads and counts its corpora.
#include "support/runs.h"

static const char TINY[] =
    "[vocab]\nsize = 300\n[model]\nwidth = 8\nheads = 1\nffn = 8\nencoder_layers = 1\n"
    "decoder_layers = 1\n[train]\nmax_updates = 1\n[decode]\nbeam = 1\nmax_length_a = 0\n"
    "max_length_b = 4\n";

static Outcome run_on(const char *name, const char *train, const char *dev, const char *overrides)
{
    return run("$GECTRAIN %s run.dir=%s data.train=%s data.dev=%s --threads 1 %s",
               scratch_file("tiny.ini", TINY), scratch_path(name), train, dev, overrides);
}

static json_t *results_of(const char *name, Outcome outcome)
{
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    return parse_json(read_file(scratch_path(format("%s/results.json", name))));
}

static json_int_t count_in(json_t *results, size_t corpus, const char *key)
{
    return json_integer_value(json_at(json_array_get(json_at(results, "corpora"), corpus), key));
}

static bool style_has(const char *name, const char *key)
{
    json_t *info = parse_json(run("$GECTRAIN info --json %s/model.h5", scratch_path(name)).out);
    return json_is_true(json_at(info, format("text_style.%s", key)));
}

static void shared_sentences_are_counted_and_test_ones_leave_dev(void **state)
{
    (void)state;
    const char *train =
        scratch_file("train", "1\t2\t我去学校。\t我去了学校。\t我要去学校。\n2\t0\t他来了。\n");
    const char *dev = scratch_file(
        "dev", "1\t他来了。\t没有错误\n2\t猫很大大。\t猫很大。\n3\t天气好好。\t天气好。\t天气很好。\n");
    const char *test =
        scratch_file("test", "S 猫 很 大大 。\nA 2 3|||S|||大|||REQUIRED|||-NONE-|||0\n\nS 我 去 学校 。\n");
    json_t *results = results_of(
        "zh",
        run_on("zh", train, dev,
               format("vocab.kind=characters sweep.metric=m2 data.dev_excludes=%s eval.m2=%s", test, test)));
    assert_int_equal(count_in(results, 0, "sentences"), 3);
    assert_int_equal(count_in(results, 1, "sentences"), 2);
    assert_int_equal(count_in(results, 1, "excluded"), 1);
    assert_int_equal(count_in(results, 1, "in_training"), 1);
    assert_int_equal(count_in(results, 2, "in_training"), 1);
    assert_int_equal(json_integer_value(json_at(results, "sweep.sentences")), 2);
    assert_true(style_has("zh", "by_character"));
}

static void raw_pairs_train_as_their_tokenised_twins(void **state)
{
    (void)state;
    const char *raw =
        scratch_file("raw.csv", "src,tgt\n\"Well, he don't.\",\"Well, he doesn't.\"\nCaf\xE9.,A caf\xE9.\n");
    const char *cut = scratch_file("cut.tsv", "Well , he do n't .\tWell , he does n't .\nCafé .\tA café .\n");
    json_t *first = results_of("raw", run_on("raw", raw, raw, "data.encoding=windows-1252"));
    json_t *second = results_of("cut", run_on("cut", cut, cut, ""));
    assert_true(json_equal(json_at(first, "weights_digest"), json_at(second, "weights_digest")));
    assert_false(style_has("raw", "is_untokenized"));
    results_of("typed", run_on("typed", raw, raw, "data.encoding=windows-1252 data.tokenize=false"));
    assert_true(style_has("typed", "is_untokenized"));

    Outcome unnamed = run_on("bad", raw, raw, "--dry-run");
    assert_int_equal(unnamed.status, 1);
    assert_contains(unnamed.err, "raw.csv:3: this is not UTF-8 text; name its encoding");
}

static void raw_pairs_in_another_language_keep_their_dashes(void **state)
{
    (void)state;
    const char *raw = scratch_file("uk.tsv", "Будь-хто - друг.\tБудь-хто — друг.\n");
    const char *cut = scratch_file("uk-cut.tsv", "Будь-хто - друг .\tБудь-хто — друг .\n");
    json_t *first = results_of("uk", run_on("uk", raw, raw, ""));
    json_t *second = results_of("uk-cut", run_on("uk-cut", cut, cut, ""));
    assert_true(json_equal(json_at(first, "weights_digest"), json_at(second, "weights_digest")));
    assert_true(style_has("uk", "is_not_english"));
}

static void files_that_cannot_be_a_corpus_fail_in_a_dry_run(void **state)
{
    (void)state;
    const char *dev = "sample/dev.m2", *source = scratch_file("src", "a\nb\nc\n"),
               *target = scratch_file("tgt", "a\nb\n");
    const char *const cases[][2] = {
        {format("%s:%s", source, target), format("%s has 3 lines but %s has 2", source, target)},
        {format("%s:%s", dev, target), "dev.m2 is M2"},
        {format("%s:absent", source), "absent (data.train) is missing"},
        {"tests", "must be a file"},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Outcome outcome = run_on("bad", cases[i][0], dev, "--dry-run");
        assert_contains(outcome.err, cases[i][1]);
        assert_int_equal(outcome.status, 1);
    }
}

static void leaving_out_an_absent_corpus_reads_nothing_again(void **state)
{
    (void)state;
    Outcome plan = run_on("ged", "'sample/dev.m2,absent?'", "sample/test.m2",
                          "bert.model=new ged.leave_out=absent --dry-run");
    assert_int_equal(plan.status, 0);
    assert_null(strstr(strstr(plan.out, "sample/dev.m2") + 1, "sample/dev.m2"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shared_sentences_are_counted_and_test_ones_leave_dev),
        cmocka_unit_test(raw_pairs_train_as_their_tokenised_twins),
        cmocka_unit_test(raw_pairs_in_another_language_keep_their_dashes),
        cmocka_unit_test(files_that_cannot_be_a_corpus_fail_in_a_dry_run),
        cmocka_unit_test(leaving_out_an_absent_corpus_reads_nothing_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
