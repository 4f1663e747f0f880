// Runs on more pairs than are kept in memory, and on ready-made pairs for pretraining.
#include "support/runs.h"

#include <stdlib.h>

#define BRIEF " sweep.enabled=false calibration.enabled=false train.max_updates=3 train.validations=0 "

// Blank cells make a file large without adding a pair.
static void a_large_corpus_trains_the_weights_that_a_small_one_does(void **state)
{
    (void)state;
    const char *small = scratch_path("small.tsv"), *large = scratch_path("large.tsv");
    run("head -n 3000 sample/train.tsv | tee %s | awk '{printf \"%%s%%6000s\\n\", $0, \"\"}' > %s", small,
        large);
    const char *settings = "sweep.enabled=false train.max_updates=6 mlm.max_updates=3 ged.max_updates=3 "
                           "ged.labels=types train.added_errors=1 run.share=false";
    toy_results("small", format("%s data.train=%s", settings, small));
    toy_results("large", format("%s data.train=%s", settings, large));
    assert_string_equal(model_digest("large/model.h5"), model_digest("small/model.h5"));
    assert_int_not_equal(run("ls %s", scratch_path("small/pairs")).status, 0);
    assert_string_equal(run("ls %s | cut -d- -f1 | uniq | xargs", scratch_path("large/pairs")).out,
                        "batches corpus examples index labels\n");

    Outcome dry = toy_run("dry", format("%s data.train=%s --dry-run", settings, large));
    assert_contains(dry.out, "large corpora are kept");
    assert_int_not_equal(run("ls %s", scratch_path("dry")).status, 0);
}

static void pretraining_takes_ready_made_pairs(void **state)
{
    (void)state;
    const char *pairs = scratch_file("ready.tsv", run("tail -n 500 sample/train.tsv").out);
    const char *settings = format(
        TOY_WITHOUT_BERT BRIEF "data.drop_unchanged=false pretrain.train=%s pretrain.max_updates=3", pairs);
    assert_int_equal(json_integer_value(json_at(toy_results("ready", settings), "pretrain.pairs")), 500);
    toy_results("unready", TOY_WITHOUT_BERT BRIEF "data.drop_unchanged=false");
    assert_string_not_equal(model_digest("ready/model.h5"), model_digest("unready/model.h5"));

    run("sed -i 1d %s", pairs);
    assert_contains(toy_run("ready", settings).err, "the contents of pretrain.train changed");
    assert_contains(toy_run("both", format("%s %s --dry-run", toy_pretraining(), settings)).out,
                    "none, since pretrain.train names the pairs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_corpus_trains_the_weights_that_a_small_one_does),
        cmocka_unit_test(pretraining_takes_ready_made_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
