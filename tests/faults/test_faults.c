// Allocations and writes fail, one at a time. Each must end in a message that gives the cause and exit
// status 1, or else do no harm, and a run must then resume to the very bytes of an unbroken one.
#include <stdlib.h>

#include "support/support.h"
#include "trials.h"

// Trials copy the folder, and a run would take a copy of its clean text for a change, so that is a link.
static Scenario scenario(const char *arguments, bool resumes)
{
    const char *folder = scratch_path("start");
    Outcome outcome = run("to=%s; rm -rf $to; mkdir -p $to/out && cp tests/faults/*.ini $to && "
                          "head -n 6 sample/train.tsv > $to/pairs.tsv && "
                          "tail -n 4 sample/train.tsv | cut -f2 > $to.txt && ln -s $to.txt $to/clean.txt && "
                          "awk 'NR <= 3' RS= ORS='\\n\\n' sample/dev.m2 > $to/dev.m2 && "
                          "sed -n 's/^S //p' $to/dev.m2 > $to/dev.txt && "
                          "ln -s $PWD/tests/seq2seq/format-2.h5 $to/model.h5",
                          folder);
    assert_int_equal(outcome.status, 0);
    scratch_file("start/raw.txt",
                 "\xEF\xBB\xBFMy sister go to the market every day. There are three apple in\r\n"
                 "the kitchen, \"see https://example.org/go\".\r\n\r\n"
                 "Yesterday Tom buys a umbrella. Ren\xC3\xA9 doesn't want to writing a letter.");
    return (Scenario){arguments, folder, resumes};
}

static void a_run_with_every_stage(void **state)
{
    (void)state;
    try_faults(scenario("every_stage.ini", true), 150);
}

static void a_run_that_resumes(void **state)
{
    (void)state;
    Scenario stopped = scenario("every_stage.ini ensemble.enabled=false train.2.enabled=false", true);
    stop_after(stopped, "runs/first/pretrain.checkpoint.h5");
    try_faults(stopped, 100);
    stop_after(stopped, "runs/first/sweep.checkpoint.h5");
    try_faults(stopped, 100);
}

static void a_warm_start(void **state)
{
    (void)state;
    try_faults(scenario("warm_start.ini", true), 100);
}

static void correcting_raw_text(void **state)
{
    (void)state;
    try_faults(
        scenario("correct model.h5 raw.txt --threads 1 --format jsonl --keep Tom --lambda recall", false),
        10);
    try_faults(scenario("correct model.h5 model.h5 raw.txt --threads 1 --format m2 --int8", false), 1);
}

static void other_commands(void **state)
{
    (void)state;
    static const char *const COMMANDS[] = {
        "detect model.h5 raw.txt --threads 1 --format jsonl",
        "info model.h5",
        "score dev.txt --gold dev.m2 --metric m2 --json --sentences",
        "convert pairs.tsv --to m2 --output out/pairs.m2",
        "convert model.h5 --to h5 --int8 --output out/int8.h5",
        "convert model.h5 --to hf-bert --output out/bert",
    };
    for (size_t i = 0; i < GEC_COUNT(COMMANDS); i++)
        try_faults(scenario(COMMANDS[i], false), 5);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_with_every_stage), cmocka_unit_test(a_run_that_resumes),
        cmocka_unit_test(a_warm_start),           cmocka_unit_test(correcting_raw_text),
        cmocka_unit_test(other_commands),
    };
    setenv("OMP_NUM_THREADS", "1", true);
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
