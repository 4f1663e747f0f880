// The quickstart, shortened: a tiny fused model must learn the sample's rules, and every command must agree.
#include "base/sanitizer.h"
#include "support/runs.h"

static int train_once(void **state)
{
    Outcome outcome = run(
        "$GECTRAIN configs/quickstart.ini run.dir=%s run.device=cpu mlm.epochs=2 ged.epochs=3 train.epochs=7",
        scratch_path("run"));
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    *state = parse_json(read_file(scratch_path("run/results.json")));
    return 0;
}

static void test_every_stage_learns(void **results)
{
    assert_true(json_number_value(json_at(*results, "mlm.dev_loss")) < 4.5); // from 6.3 by chance
    assert_true(json_number_value(json_at(*results, "ged.f")) > 0.6);
    assert_true(json_number_value(json_at(*results, "test.f")) > 0.85);
    assert_int_equal(json_array_size(json_at(*results, "sweep.points")), 49);
    assert_contains(read_file(scratch_path("run/report.html")), "<svg");
}

static void test_it_applies_a_rule_to_sentences_it_never_saw(void **results)
{
    (void)results;
    const char *path = scratch_file(
        "new.txt", "My sister go to the market every day .\nThere are three apple in the kitchen .\n");
    assert_int_equal(run("grep -Ff %s sample/train.tsv", path).status, 1);
    assert_string_equal(
        run("$GECTRAIN correct %s %s --tokenized", scratch_path("run/model.h5"), path).out,
        "My sister goes to the market every day .\nThere are three apples in the kitchen .\n");
}

static void test_correct_then_score_gives_the_balance_point(void **results)
{
    json_t *scored = parse_json(run("sed -n 's/^S //p' sample/dev.m2 | $GECTRAIN correct %s --tokenized | "
                                    "$GECTRAIN score --metric errant --gold sample/dev.m2 --json -",
                                    scratch_path("run/model.h5"))
                                    .out);
    double balance = json_number_value(json_at(*results, "sweep.chosen.balance"));
    json_t *point = json_array_get(json_at(*results, "sweep.points"), (size_t)((balance - 0.1) / 0.05 + 0.5));
    assert_true(json_equal(json_at(point, "tp"), json_at(scored, "tp")));
    assert_true(json_equal(json_at(point, "fp"), json_at(scored, "fp")));
    assert_true(json_equal(json_at(point, "fn"), json_at(scored, "fn")));
}

static void test_sweep_and_info_agree_with_the_results(void **results)
{
    const char *model = scratch_path("run/model.h5");
    json_t *sweep = parse_json(run("$GECTRAIN sweep %s --gold sample/dev.m2 --json", model).out);
    json_t *info = parse_json(run("$GECTRAIN info %s --json", model).out);
    assert_true(json_equal(json_at(sweep, "chosen"), json_at(*results, "sweep.chosen")));
    assert_true(json_equal(json_at(info, "lambdas"), json_at(*results, "sweep.chosen")));
    assert_true(json_equal(json_at(info, "weights_digest"), json_at(*results, "weights_digest")));
    assert_contains(run("$GECTRAIN info %s", model).out, "2+2 layers, width 128");
}

static void test_a_damaged_model_is_refused(void **results)
{
    (void)results;
    const char *model = scratch_path("run/model.h5"), *copy = scratch_path("copy.h5");
    const char *const damages[] = {"truncate -s 2000000",
                                   "printf xyzw | dd bs=1 seek=2000000 conv=notrunc status=none of="};
    for (size_t i = 0; i < GEC_COUNT(damages); i++) {
        Outcome outcome = run("cp %s %s && %s%s%s && $GECTRAIN correct %s sample/try.txt --tokenized", model,
                              copy, damages[i], i ? "" : " ", copy, copy);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "damaged");
        assert_string_equal(outcome.out, "");
    }
}

int main(void)
{
    if (GEC_IS_SANITIZED) // it would take ten minutes
        return 77;        // skipped
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_stage_learns),
        cmocka_unit_test(test_it_applies_a_rule_to_sentences_it_never_saw),
        cmocka_unit_test(test_correct_then_score_gives_the_balance_point),
        cmocka_unit_test(test_sweep_and_info_agree_with_the_results),
        cmocka_unit_test(test_a_damaged_model_is_refused),
    };
    return cmocka_run_group_tests(tests, train_once, NULL);
}
