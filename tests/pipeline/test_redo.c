#include "support/runs.h"

#include "data/noise/clean_text.h"
#include "support/pretrained.h"

#define QUICK "run.share=false mlm.enabled=false analysis.enabled=false train.epochs=1 ged.epochs=1 "

static const char *contents(const char *name)
{
    return run("cd %s && sha256sum * outputs/* 2>/dev/null", scratch_path(name)).out;
}

// Gives the run's log once it is killed, as it prints that line.
static const char *kill_at(const char *name, const char *overrides, const char *line)
{
    return run("mkfifo %1$s; (exec %2$s 2>%1$s >/dev/null) & sed '/^%3$s/q' %1$s; kill -9 $!; wait; rm %1$s",
               scratch_path("log-pipe"), toy_command(name, overrides), line)
        .out;
}

static void an_aborted_redo_leaves_the_run_as_it_was_and_resumes(void **state)
{
    (void)state;
    toy_results("run", QUICK);
    scratch_file("run/notes.txt", "mine");
    const char *before = contents("run"), *changed = QUICK "ged.lr=1e-5 --redo";
    assert_contains(kill_at("run", changed, "train: done"), "ged: done");
    assert_string_equal(contents("run"), before);
    assert_null(strstr(toy_run("run", QUICK).err, ": done in"));
    assert_string_equal(contents("run"), before);

    Outcome resumed = toy_run("run", changed);
    assert_int_equal(resumed.status, 0);
    assert_null(strstr(resumed.err, "ged: done"));
    json_t *fresh = toy_results("fresh", changed),
           *results = parse_json(read_file(scratch_path("run/results.json")));
    assert_true(json_equal(json_at(results, "weights_digest"), json_at(fresh, "weights_digest")));
    assert_string_equal(model_digest("run/model.h5"), json_string_value(json_at(results, "weights_digest")));
    assert_string_equal(read_file(scratch_path("run/notes.txt")), "mine");
    assert_string_equal(run("ls -A %1$s | grep next; grep -rl next- %1$s", scratch_path("run")).out, "");
    assert_null(strstr(resumed.out, "next-"));
}

static void results_stay_with_their_model_while_a_round_is_added(void **state)
{
    (void)state;
    toy_results("grown", QUICK);
    const char *before = contents("grown");
    assert_contains(kill_at("grown", QUICK "train.2.epochs=1", "train.2: done"), "train.2: done");
    assert_string_equal(contents("grown"), before);
}

static void a_replacement_that_was_cut_off_at_its_end_is_completed(void **state)
{
    (void)state;
    toy_results("old", QUICK);
    toy_results("new", QUICK "train.lr=0.01");
    run("cp -r %s %s", scratch_path("new"), scratch_path("old/.next-done"));
    assert_null(strstr(toy_run("old", QUICK "train.lr=0.01").err, ": done in"));
    assert_string_equal(model_digest("old/model.h5"), model_digest("new/model.h5"));
}

static void redo_gets_past_damaged_files(void **state)
{
    (void)state;
    toy_results("sound", QUICK);
    const char *const damages[] = {"truncate -s 999 vocab.h5; rm model.h5 results.json",
                                   "truncate -s 999 model.h5",
                                   "rm model.h5 results.json; echo junk >train.checkpoint.h5"};
    for (size_t i = 0; i < GEC_COUNT(damages); i++) {
        run("rm -rf %2$s; cp -r %1$s %2$s; cd %2$s; %3$s", scratch_path("sound"), scratch_path("damaged"),
            damages[i]);
        assert_int_equal(toy_run("damaged", QUICK).status, 1);
        toy_results("damaged", QUICK "--redo");
        assert_string_equal(model_digest("damaged/model.h5"), model_digest("sound/model.h5"));
    }
}

static void clean_text_that_changes_is_not_trained_on(void **state)
{
    (void)state;
    GecError err;
    GecCleanFile file = {.path = scratch_file("clean.txt", "One line .\nAnother line .\n")};
    assert_ok(gec_clean_file_survey(&file, NULL, &err));
    GecCleanFiles text = {{&file, 1, 1}, 2};
    GecCleanReader *reader = gec_clean_reader_open(&text, &err);
    GecWords lines;
    assert_ok(reader && gec_clean_reader_read(reader, 1, test_arena(), &lines, &err));
    scratch_file("clean.txt", "One line .\nA longer line now .\n");
    assert_false(gec_clean_reader_read(reader, 1, test_arena(), &lines, &err));
    assert_contains(err.message, "has changed since the run began");
    gec_clean_reader_close(reader);
}

static void what_would_fail_after_training_fails_before(void **state)
{
    (void)state;
    const char *gold = scratch_file("long.m2", format("S a b\n\nS %s\n\n", run("seq 1400 | xargs").out));
    Outcome outcome =
        toy_run("long", format("eval.enabled=true eval.test=%s eval.metric=m2 --dry-run", gold));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "long.m2:3: its correction could not be scored");

    const char *bert = tiny_bert_folder("integers");
    run("sed -i 's/\"F32\"/\"I32\"/g' %s/model.safetensors", bert);
    assert_contains(toy_run("integers-run", format("bert.model=%s --dry-run", bert)).err,
                    "only F32, F16 and BF16");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_aborted_redo_leaves_the_run_as_it_was_and_resumes),
        cmocka_unit_test(results_stay_with_their_model_while_a_round_is_added),
        cmocka_unit_test(a_replacement_that_was_cut_off_at_its_end_is_completed),
        cmocka_unit_test(redo_gets_past_damaged_files),
        cmocka_unit_test(clean_text_that_changes_is_not_trained_on),
        cmocka_unit_test(what_would_fail_after_training_fails_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
