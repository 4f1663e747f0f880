// A run without data.dev.
#include "support/runs.h"

static const char *pairs(int count)
{
    return scratch_file(format("pairs%d.tsv", count),
                        run("sort -u -t'\t' -k1,1 sample/train.tsv | head -n %d", count).out);
}

static const char *settings(int count, const char *more)
{
    return format(TOY_WITHOUT_BERT
                  " data.dev= data.max_dev_sentences=unlimited data.drop_unchanged=false data.train=%s "
                  "train.max_updates=2 decode.max_length_b=4 eval.enabled=true eval.test= %s",
                  pairs(count), more);
}

static void dev_test_and_calibration_share_no_sentence_with_training(void **state)
{
    (void)state;
    json_t *results = toy_results("split", settings(200, "calibration.share=0.1"));
    assert_int_equal(json_integer_value(json_at(results, "sweep.sentences")), 20);
    assert_int_equal(json_integer_value(json_at(results, "test.sentences")), 20);
    assert_int_equal(json_integer_value(json_at(results, "calibration.pairs")), 20);
    assert_int_equal(json_integer_value(json_at(results, "train.pairs")), 140);
    const char *golds = "grep -h '^S ' %s/sweep.gold.m2 %s/test.gold.m2 | sort -u";
    const char *outputs = scratch_path("split/outputs"), *others = scratch_path("other/outputs");
    assert_string_equal(run("%s | wc -l", format(golds, outputs, outputs)).out, "40\n");

    toy_results("other", settings(200, "run.seed=2"));
    assert_string_equal(run("%s", format(golds, outputs, outputs)).out,
                        run("%s", format(golds, others, others)).out);
}

static void too_few_pairs_are_refused(void **state)
{
    (void)state;
    assert_contains(toy_run("few", settings(9, "")).err, "only 9 pairs, too few to split off a dev set");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dev_test_and_calibration_share_no_sentence_with_training),
        cmocka_unit_test(too_few_pairs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
