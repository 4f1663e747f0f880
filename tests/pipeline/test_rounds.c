// Runs that train several correctors: one after another, or as an ensemble.
#include "support/runs.h"

#define QUICK TOY_WITHOUT_BERT " sweep.enabled=false train.epochs=1 "

static void each_round_starts_from_the_one_before(void **state)
{
    (void)state;
    const char *few = scratch_file("few.tsv", run("tail -n 9 sample/train.tsv").out);
    json_t *results =
        toy_results("rounds", format(QUICK "%s train.max_updates=0 train.2.max_updates=3 train.2.train=%s "
                                           "train.2.epochs=5 train.2.warmup=0 train.3.lr=1",
                                     toy_pretraining(), few));
    assert_string_equal(model_digest("rounds/pretrain.h5"), model_digest("rounds/train.h5"));
    assert_string_not_equal(model_digest("rounds/train.h5"), model_digest("rounds/train.2.h5"));
    assert_string_equal(model_digest("rounds/train.2.h5"), model_digest("rounds/model.h5"));
    json_t *second = json_object_get(results, "train.2");
    assert_int_equal(json_integer_value(json_at(second, "pairs")), 9);
    assert_int_equal(json_integer_value(json_at(second, "updates")), 3);
}

static void a_round_can_keep_the_pairs_that_the_first_drops(void **state)
{
    (void)state;
    const char *pairs = scratch_file("mixed.tsv", "a b\ta b\nb a\ta b\nc\tc\n");
    json_t *results = toy_results("kept", format(QUICK "data.train=%s data.drop_unchanged=true "
                                                       "train.2.keep_unchanged=true train.3.epochs=1",
                                                 pairs));
    assert_int_equal(json_integer_value(json_at(results, "train.pairs")), 1);
    assert_int_equal(json_integer_value(json_at(json_object_get(results, "train.2"), "pairs")), 3);
    assert_int_equal(json_integer_value(json_at(json_object_get(results, "train.3"), "pairs")), 1);
}

static void an_added_round_goes_on_from_the_finished_model(void **state)
{
    (void)state;
    toy_results("grown", QUICK "sweep.enabled=true");
    const char *one_round = model_digest("grown/model.h5"), *more = QUICK "train.2.epochs=1 train.3.epochs=1";
    Outcome added = toy_run("grown", more);
    assert_int_equal(added.status, 0);
    assert_null(strstr(added.err, "train: done"));
    assert_string_equal(model_digest("grown/train.h5"), one_round);
    toy_results("planned", more);
    assert_string_equal(model_digest("grown/model.h5"), model_digest("planned/model.h5"));
    assert_string_not_equal(model_digest("grown/model.h5"), one_round);
    assert_null(strstr(toy_run("grown", more).err, "done in"));
}

static void a_model_that_no_round_keeps_is_replaced_only_when_asked(void **state)
{
    (void)state;
    toy_results("shrunk", QUICK "train.2.epochs=1");
    const char *one_round = model_digest("shrunk/train.h5");
    assert_contains(toy_run("shrunk", QUICK).err, "is not the one that it made");
    toy_results("shrunk", QUICK "--redo");
    assert_string_equal(model_digest("shrunk/model.h5"), one_round);

    run("cp tests/seq2seq/format-2.h5 %s", scratch_path("shrunk/model.h5"));
    assert_int_equal(toy_run("shrunk", QUICK "train.2.epochs=1").status, 1);
    assert_int_equal(run("cmp tests/seq2seq/format-2.h5 %s", scratch_path("shrunk/model.h5")).status, 0);
}

static void a_round_can_take_the_first_corpus_alone(void **state)
{
    (void)state;
    const char *first = scratch_file("first.tsv", "b a\ta b\nc a\ta c\n"),
               *second = scratch_file("second.tsv", "c b\tb c\n");
    json_t *results =
        toy_results("firsts", format(QUICK "data.train=%s,%s train.2.first_corpus_only=true", first, second));
    assert_int_equal(json_integer_value(json_at(results, "train.pairs")), 3);
    assert_int_equal(json_integer_value(json_at(json_object_get(results, "train.2"), "pairs")), 2);
}

// Each word of these is one piece, so turning the pieces round is turning the words round.
static void a_right_to_left_model_learns_its_targets_turned_round(void **state)
{
    (void)state;
    const char *pairs = scratch_file("pairs.tsv", "a b c\ta b c\nb c a a\tc c b a\n");
    const char *turned = scratch_file("turned.tsv", "a b c\tc b a\nb c a a\ta b c c\n");
    const char *settings = QUICK "train.epochs=4 train.warmup=0";
    toy_results("backward",
                format("%s data.train=%s data.dev=%s model.direction=right_to_left", settings, pairs, pairs));
    toy_results("forward", format("%s data.train=%s data.dev=%s", settings, turned, turned));
    assert_string_equal(model_digest("backward/model.h5"), model_digest("forward/model.h5"));
}

static void masking_changes_training_and_leaves_the_cache_right(void **state)
{
    (void)state;
    const char *settings =
        "sweep.enabled=false mlm.enabled=false ged.enabled=false bert.dropout=0 train.epochs=2";
    toy_results("unmasked", format("%s masking.scheme=random masking.rate=0", settings));
    toy_results("masked", format("%s masking.scheme=random", settings));
    toy_results("uncached", format("%s masking.scheme=random bert.cache_gb=0", settings));
    assert_string_not_equal(model_digest("unmasked/model.h5"), model_digest("masked/model.h5"));
    assert_string_equal(model_digest("uncached/model.h5"), model_digest("masked/model.h5"));
}

static void an_ensemble_is_its_members_trained_alone_and_scored_together(void **state)
{
    (void)state;
    const char *settings = QUICK "sweep.enabled=true ensemble.left_to_right=2 ensemble.right_to_left=1";
    assert_contains(toy_run("team", format("%s --dry-run", settings)).out, "\n  r2l-1/train ");
    json_t *results = toy_results("team", settings);
    toy_results("second", QUICK "run.seed=1001");
    toy_results("turned", QUICK "model.direction=right_to_left");
    assert_string_equal(model_digest("team/members/l2r-2/model.h5"), model_digest("second/model.h5"));
    assert_string_equal(model_digest("team/members/r2l-1/model.h5"), model_digest("turned/model.h5"));

    const char *gold = scratch_file("dev.m2", run("awk 'NR %% 50 == 25' RS= ORS='\\n\\n' sample/dev.m2").out),
               *team = scratch_path("team");
    json_t *swept =
        parse_json(run("$GECTRAIN sweep %s/model.h5 %s/members/*/model.h5 --gold %s --json --device cpu",
                       team, team, gold)
                       .out);
    assert_true(json_equal(json_at(swept, "points"), json_at(results, "sweep.points")));

    run("rm %s/members/l2r-2/model.h5", team);
    Outcome again = toy_run("team", settings);
    assert_contains(again.err, "sweep: done");
    assert_null(strstr(strstr(again.err, "member r2l-1"), "train: done"));
    assert_string_equal(model_digest("team/members/l2r-2/model.h5"), model_digest("second/model.h5"));
}

static Outcome correct_at(const char *models, const char *lambda)
{
    return run("echo 'He go .' | $GECTRAIN correct %s --tokenized --device cpu --lambda %s", models, lambda);
}

static void stored_lambdas_serve_only_the_models_that_were_swept(void **state)
{
    (void)state;
    const char *settings = QUICK "sweep.enabled=true ensemble.left_to_right=";
    assert_contains(toy_run("set", format("%s3", settings)).out, "set/members/l2r-3/model.h5\n");
    const char *first = scratch_path("set/model.h5"), *others = scratch_path("set/members/*/model.h5");
    const char *two = format("%s %s", first, scratch_path("set/members/l2r-2/model.h5"));
    assert_int_equal(correct_at(format("%s %s --int8", others, first), "precision").status, 0);
    assert_contains(correct_at(first, "precision").err, "has no 'precision' setting");
    assert_contains(correct_at(first, "balance").err, "lambda is 1, since");
    assert_contains(correct_at(two, "balance").err, "lambda is 1, since");

    const char *gold = scratch_file("two.m2", run("awk 'NR <= 2' RS= ORS='\\n\\n' sample/dev.m2").out);
    assert_int_equal(run("$GECTRAIN sweep %s --gold %s --save", first, gold).status, 0);
    assert_int_equal(correct_at(format("%1$s %1$s", first), "precision").status, 0);
    assert_int_equal(correct_at(format("%s %s", first, others), "precision").status, 0);
    assert_int_equal(correct_at(two, "precision").status, 1);
    assert_int_equal(run("$GECTRAIN sweep %s --gold %s --save", two, gold).status, 0);
    assert_int_equal(correct_at(two, "precision").status, 0);

    json_t *unswept = toy_results("set", format(QUICK "eval.enabled=true eval.test=%s", gold));
    assert_null(json_object_get(json_array_get(json_at(unswept, "sets"), 0), "precision"));
    assert_near(json_number_value(json_at(unswept, "test.min_confidence")), 0.25, 0);
    assert_string_equal(run("ls %s", scratch_path("set/members")).out, "");
    assert_null(strstr(toy_run("set", format("%s2", settings)).err, "train: done"));
    assert_string_equal(run("ls %s", scratch_path("set/members")).out, "l2r-2\n");
    assert_string_equal(run("ls %s", scratch_path("set/spare-members")).out, "l2r-3\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_round_starts_from_the_one_before),
        cmocka_unit_test(a_round_can_keep_the_pairs_that_the_first_drops),
        cmocka_unit_test(an_added_round_goes_on_from_the_finished_model),
        cmocka_unit_test(a_model_that_no_round_keeps_is_replaced_only_when_asked),
        cmocka_unit_test(a_round_can_take_the_first_corpus_alone),
        cmocka_unit_test(a_right_to_left_model_learns_its_targets_turned_round),
        cmocka_unit_test(masking_changes_training_and_leaves_the_cache_right),
        cmocka_unit_test(an_ensemble_is_its_members_trained_alone_and_scored_together),
        cmocka_unit_test(stored_lambdas_serve_only_the_models_that_were_swept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
