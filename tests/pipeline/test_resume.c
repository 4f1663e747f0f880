// Runs repeat, survive being killed, and never continue from other settings.
#include "support/runs.h"

#include "base/files.h"

#define RESUMABLE "run.checkpoint_minutes=0 train.schedule=plateau train.lr=0.05 train.epochs=8"

static const char *digest_of(const char *name, const char *overrides)
{
    return json_string_value(json_at(toy_results(name, overrides), "weights_digest"));
}

// Sends the signal once the shell condition holds, which may be after the run has ended.
static Outcome interrupt(const char *name, const char *overrides, const char *condition, const char *signal)
{
    return run("%s & pid=$!; cd %s; until %s || ! kill -0 $pid; do sleep 0.002; done 2>/dev/null; kill -%s "
               "$pid; wait $pid",
               toy_command(name, overrides), scratch_path(""), condition, signal);
}

static void test_the_seed_alone_decides_the_weights(void **state)
{
    (void)state;
    const char *digest = digest_of("seed", "");
    assert_string_equal(digest, digest_of("seed-again", "run.threads=2"));
    assert_string_not_equal(digest, digest_of("seed-other", "run.seed=2"));
}

static void test_caching_bert_changes_nothing(void **state)
{
    (void)state;
    const char *uncached = digest_of("uncached", "bert.dropout=0 bert.cache_gb=0");
    assert_string_equal(uncached, digest_of("cached", "bert.dropout=0"));
    assert_string_equal(uncached, digest_of("half-cached", "bert.dropout=0 bert.cache_gb=0.00002"));
    assert_string_not_equal(uncached, digest_of("dropping", "bert.dropout=0.1"));
}

static void test_a_run_killed_again_and_again_ends_as_an_unbroken_one(void **state)
{
    (void)state;
    json_t *unbroken = toy_results("unbroken", RESUMABLE);
    const char *const moments[] = {"[ -e killed/mlm.checkpoint.h5 ]", "[ -e killed/ged.checkpoint.h5 ]",
                                   "[ -e killed/train.checkpoint.h5 ]",
                                   "grep -q 'train.*\"epoch\":3' killed/log.jsonl",
                                   "grep -q 'train.*\"epoch\":6' killed/log.jsonl"};
    int n_resumed = 0;
    for (size_t i = 0; i < GEC_COUNT(moments); i++)
        n_resumed += strstr(interrupt("killed", RESUMABLE, moments[i], "KILL").err, "resuming after") != NULL;
    assert_true(n_resumed > 0);
    json_t *resumed = toy_results("killed", RESUMABLE);
    assert_true(json_equal(json_at(unbroken, "weights_digest"), json_at(resumed, "weights_digest")));
    assert_true(json_equal(json_at(unbroken, "train"), json_at(resumed, "train")));
    const char *losses = "cut -d, -f1-5 %s/log.jsonl";
    assert_string_equal(run(losses, scratch_path("unbroken")).out, run(losses, scratch_path("killed")).out);
    assert_string_equal(run("ls %s", scratch_path("unbroken")).out, run("ls %s", scratch_path("killed")).out);
}

static void test_a_signal_checkpoints_first(void **state)
{
    (void)state;
    const char *endless = "train.epochs=100000";
    Outcome outcome = interrupt("stopped", endless, "grep -q train stopped/log.jsonl", "TERM");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "the same command resumes");

    const char *checkpoint = scratch_path("stopped/train.checkpoint.h5"),
               *before = run("cksum %s", checkpoint).out;
    outcome = run("ulimit -f 40; %s", toy_command("stopped", endless));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "File too large");
    assert_contains(toy_run("stopped", "train.epochs=100000 train.max_tokens=100").err,
                    "train.max_tokens was 200 and is now 100");
    assert_string_equal(before, run("cksum %s", checkpoint).out);
}

static void test_a_second_run_is_kept_out(void **state)
{
    (void)state;
    const char *folder = scratch_path("busy");
    Outcome outcome = run("mkdir %s && flock %s %s", folder, folder, toy_command("busy", ""));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "another run is using");
}

static void test_finished_work_is_kept_or_replaced_only_when_asked(void **state)
{
    (void)state;
    const char *digest = digest_of("finished", "");
    Outcome again = toy_run("finished", "");
    assert_int_equal(again.status, 0);
    assert_null(strstr(again.err, "epoch"));

    const char *edited =
        scratch_file("edited.tsv", run("head -n 60 sample/train.tsv | sed '7s/ \\.$/ !/; 7s/ ?$/ !/'").out);
    const struct {
        const char *override, *message;
    } changes[] = {
        {"train.lr=0.01", "train.lr was 0.002 and is now 0.01"},
        {"ged.enabled=false", "ged.enabled"},
        {format("data.train=%s", edited), "the contents of data.train changed"},
    };
    for (size_t i = 0; i < GEC_COUNT(changes); i++) {
        Outcome outcome = toy_run("finished", changes[i].override);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, changes[i].message);
    }
    const char *moved = scratch_file("moved.tsv", run("head -n 60 sample/train.tsv | sed 's/$/\\r/'").out);
    assert_string_equal(digest, digest_of("finished", format("data.train=%s decode.beam=3", moved)));

    Outcome redone = toy_run("finished", "train.lr=0.01 --redo");
    assert_null(strstr(redone.err, "ged: epoch"));
    assert_string_equal(digest_of("finished", "train.lr=0.01"), digest_of("fresh", "train.lr=0.01"));
}

static void test_a_model_that_the_run_did_not_make_is_left_alone(void **state)
{
    (void)state;
    const char *quick = TOY_WITHOUT_BERT " sweep.enabled=false train.epochs=1";
    const char *digest = digest_of("own", quick);
    toy_results("other", format("%s run.seed=2", quick));
    run("mkdir %s", scratch_path("unknown"));
    toy_results("unfinished", quick);
    json_t *ledger = parse_json(read_file(scratch_path("unfinished/stages.json")));
    json_object_del(json_at(ledger, "train"), "summary");
    json_dump_file(ledger, scratch_path("unfinished/stages.json"), 0);

    const char *const folders[] = {"unknown", "unfinished", "own"}, *model = scratch_path("other/model.h5");
    for (size_t i = 0; i < GEC_COUNT(folders); i++) {
        run("cp %s %s", model, scratch_path(folders[i]));
        Outcome outcome = toy_run(folders[i], quick);
        assert_int_equal(outcome.status, 1);
        assert_contains(outcome.err, "Add --redo");
        assert_int_equal(run("cmp %s %s/model.h5", model, scratch_path(folders[i])).status, 0);
        assert_string_equal(digest, digest_of(folders[i], format("%s --redo", quick)));
    }
}

static void test_a_resume_wins_over_the_warm_start(void **state)
{
    (void)state;
    toy_results("start", TOY_WITHOUT_BERT " sweep.enabled=false");
    const char *warm = format(TOY_WITHOUT_BERT " sweep.enabled=false model.init=%s " RESUMABLE,
                              scratch_path("start/model.h5"));
    interrupt("warm", warm, "[ -e warm/train.checkpoint.h5 ]", "INT");
    Outcome resumed = toy_run("warm", warm);
    assert_contains(resumed.err, "resuming after");
    assert_string_equal(digest_of("warm", warm), digest_of("warm-unbroken", warm));
}

static void test_a_run_of_the_first_release_resumes(void **state)
{
    (void)state;
    const char *folder = scratch_path("stored");
    run("cp -r tests/pipeline/checkpoint-1 %s", folder);
    const char *command =
        format("$GECTRAIN %1$s/run.ini run.dir=%1$s data.root=%1$s run.share=false", folder);
    assert_contains(run("%s model.direction=right_to_left", command).err, "model.direction was");
    assert_contains(run("%s masking.scheme=random", command).err, "masking.enabled was false");
    assert_contains(run("ulimit -f 40; %s", command).err, "File too large");

    Outcome outcome = run("%s", command);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "train: resuming after update 8");
    json_t *results = parse_json(read_file(format("%s/results.json", folder)));
    assert_int_equal(json_integer_value(json_at(results, "train.updates")), 18);
    assert_near(json_real_value(json_at(results, "train.dev_loss")), 4.72125, 1e-3); // as that release ends
}

// Today, that config would add BERT's attention and sample its dev sentences evenly.
static void test_a_run_of_0_3_0_resumes_as_it_began(void **state)
{
    (void)state;
    const char *folder = scratch_path("stored-0.3.0");
    Outcome outcome = run("cp -r tests/pipeline/run-0.3.0 %1$s && cd %1$s && $GECTRAIN run.ini", folder);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "train.2: resuming after update");
    json_t *results = parse_json(read_file(format("%s/results.json", folder)));
    assert_near(json_real_value(json_at(json_object_get(results, "train.2"), "dev_loss")), 4.84206,
                1e-3); // as that release ends
    assert_string_equal(
        json_string_value(json_at(model_info("stored-0.3.0/model.h5"), "architecture.fusion")), "average");
    assert_int_equal(run("cd %s && $GECTRAIN run.ini", folder).status, 0);
}

static void test_weights_that_overflow_are_never_saved(void **state)
{
    (void)state;
    Outcome outcome = toy_run("overflowing", TOY_WITHOUT_BERT
                              " run.checkpoint_minutes=0 train.warmup=0 train.lr=3e38 train.weight_decay=10");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "stopped being finite by update 1");
    assert_string_equal(run("ls %s", scratch_path("overflowing")).out,
                        "log.jsonl\nreport.html\nstages.json\ntensorboard\nvocab.h5\n");
}

static void test_a_diverging_run_saves_nothing_bad(void **state)
{
    (void)state;
    Outcome outcome = toy_run("diverging", "train.lr=1e30 train.warmup=0");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "lower train.lr");
    assert_false(gec_file_exists(scratch_path("diverging/model.h5")));
    parse_json(format("[%s]", run("paste -sd, %s", scratch_path("diverging/log.jsonl")).out));
    assert_string_equal(digest_of("diverging", ""), digest_of("sound", ""));
}

// That release did not cut a warm-up to fit its epochs. The first attempt here fails after the run is
// recorded anew.
static void test_a_run_of_the_first_release_keeps_its_warmup(void **state)
{
    (void)state;
    const char *folder = scratch_path("warming");
    run("cp -r tests/pipeline/checkpoint-1 %1$s && sed -i s/plateau/inverse_sqrt/ %1$s/run.ini "
        "%1$s/stages.json",
        folder);
    const char *command =
        format("$GECTRAIN %1$s/run.ini run.dir=%1$s data.root=%1$s run.share=false", folder);
    assert_contains(run("ulimit -f 40; %s", command).err, "File too large");
    assert_int_equal(run("%s", command).status, 0);
    json_t *last = parse_json(run("grep '\"lr\"' %s/log.jsonl | tail -n 1", folder).out);
    assert_near(json_real_value(json_at(last, "lr")), 0.02 * 17 / 4000, 1e-8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_seed_alone_decides_the_weights),
        cmocka_unit_test(test_caching_bert_changes_nothing),
        cmocka_unit_test(test_a_run_killed_again_and_again_ends_as_an_unbroken_one),
        cmocka_unit_test(test_a_signal_checkpoints_first),
        cmocka_unit_test(test_a_second_run_is_kept_out),
        cmocka_unit_test(test_finished_work_is_kept_or_replaced_only_when_asked),
        cmocka_unit_test(test_a_model_that_the_run_did_not_make_is_left_alone),
        cmocka_unit_test(test_a_resume_wins_over_the_warm_start),
        cmocka_unit_test(test_a_run_of_the_first_release_resumes),
        cmocka_unit_test(test_a_run_of_0_3_0_resumes_as_it_began),
        cmocka_unit_test(test_weights_that_overflow_are_never_saved),
        cmocka_unit_test(test_a_diverging_run_saves_nothing_bad),
        cmocka_unit_test(test_a_run_of_the_first_release_keeps_its_warmup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
