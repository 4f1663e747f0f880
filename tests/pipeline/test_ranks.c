// Whole runs under mpirun, on this machine's shared memory.
#include "support/runs.h"

#include <math.h>
#include <stdlib.h>

#include "train/log.h"

#define MPIRUN "timeout -k 5 120 mpirun -n "
#define ENDLESS TOY_WITHOUT_BERT " train.epochs=100000"

static void need_mpi(void)
{
    if (run("mpirun --version | grep 'Open MPI' && test -e \"$(dirname $GECTRAIN)/libgectrain-mpi.so\"")
            .status == 0)
        return;
    print_message("skipped: it needs Open MPI's mpirun, and the MPI module\n");
    skip();
}

static int count_in(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static Outcome run_ranks(int n_ranks, const char *name, const char *overrides)
{
    Outcome outcome = run(MPIRUN "%d %s", n_ranks, toy_command(name, overrides));
    if (outcome.status != 0)
        fail_msg("%s", outcome.err);
    return outcome;
}

static const char *batches_per_update(int count)
{
    return format("mlm.update_freq=%d ged.update_freq=%d train.update_freq=%d", count, count, count);
}

// The ranks add finished gradients, where one process adds each product to a running sum.
static void assert_logs_agree(const char *one, const char *other)
{
    GecError err;
    json_t *expected, *actual, *value;
    assert_ok(expected = gec_log_read(format("%s/log.jsonl", scratch_path(one)), &err));
    assert_ok(actual = gec_log_read(format("%s/log.jsonl", scratch_path(other)), &err));
    assert_true(json_array_size(expected) > 0);
    assert_int_equal(json_array_size(expected), json_array_size(actual));
    for (size_t i = 0; i < json_array_size(expected); i++) {
        const char *key;
        json_object_foreach (json_array_get(expected, i), key, value) {
            json_t *found = json_at(json_array_get(actual, i), key);
            if (!json_is_real(value))
                assert_true(json_equal(value, found));
            else if (strcmp(key, "labels_per_s") != 0)
                assert_near(json_real_value(found), json_real_value(value),
                            1e-4 * fabs(json_real_value(value)));
        }
    }
    json_decref(expected);
    json_decref(actual);
}

static void test_two_ranks_equal_two_batches_an_update_in_every_stage(void **state)
{
    (void)state;
    need_mpi();
    const char *all =
        format("%s train.2.epochs=1 ensemble.left_to_right=1 ensemble.right_to_left=1 model.drop_net=0.4 "
               "pseudo.back_translation=0.2 pseudo.beam=1 reverse.epochs=1 reverse.max_tokens=200 "
               "run.precision=fp32",
               toy_pretraining());
    const char *doubled =
        format("%s %s reverse.update_freq=2 pretrain.update_freq=2", all, batches_per_update(2));
    Outcome alone = toy_run("alone", doubled);
    assert_int_equal(alone.status, 0);
    Outcome together = run_ranks(2, "together", all);
    assert_logs_agree("alone", "together");
    assert_logs_agree("alone/members/r2l-1", "together/members/r2l-1");
    const char *stages = "cut -d'\"' -f4 %s/log.jsonl | uniq | xargs",
               *files = "cd %s && ls -R | sed 's/tfevents[.0-9]*//'";
    assert_string_equal(run(stages, scratch_path("together")).out,
                        "mlm ged reverse pretrain train train.2\n");
    assert_string_equal(run(files, scratch_path("alone")).out, run(files, scratch_path("together")).out);
    assert_int_equal(count_in(together.err, "training pairs"), count_in(alone.err, "training pairs"));
    assert_int_equal(count_in(together.out, "\n"), count_in(alone.out, "\n"));

    assert_contains(toy_run("together", all).err, "mlm.update_freq was 2 and is now 1");
    Outcome again = toy_run("together", doubled);
    assert_int_equal(again.status, 0);
    assert_null(strstr(again.err, "epoch"));
}

// Of the 4 batches that tune BERT, the ranks take 2, 1 and 1; with batches of 40, the third rank has none.
static void test_ranks_may_have_several_batches_or_none(void **state)
{
    (void)state;
    need_mpi();
    const char *uneven = "ged.batch=40 sweep.enabled=false";
    toy_results("six", format("%s %s", uneven, batches_per_update(6)));
    run_ranks(3, "three", format("%s %s", uneven, batches_per_update(2)));
    assert_logs_agree("six", "three");
}

// Once training is logged, runs `action`, in which $rank0, $rank1 and $mpirun are process ids.
static Outcome disturb(const char *name, const char *overrides, const char *action)
{
    const char *dir = scratch_path(name);
    return run(
        "rm -f %s.*; " MPIRUN
        "2 sh -c 'echo $$ $PPID > %s.$OMPI_COMM_WORLD_RANK; exec \"$@\"' - %s & job=$!; "
        "n=$(cat %s/log.jsonl 2>/dev/null | wc -l); "
        "until [ $(cat %s/log.jsonl | wc -l) -gt $n ] || ! kill -0 $job; do sleep 0.005; done 2>/dev/null; "
        "read rank0 mpirun < %s.0; read rank1 mpirun < %s.1; %s; wait $job",
        dir, dir, toy_command(name, overrides), dir, dir, dir, dir, action);
}

static void test_a_run_resumes_exactly_after_signals_and_a_dead_rank(void **state)
{
    (void)state;
    need_mpi();
    const char *settings = TOY_WITHOUT_BERT " sweep.enabled=false train.epochs=100";
    run_ranks(2, "unbroken", settings);
    const char *const requests[] = {"kill -TERM $rank0 $rank1", "kill -TERM $rank1", "kill -USR1 $mpirun"};
    for (size_t i = 0; i < GEC_COUNT(requests); i++) {
        Outcome outcome = disturb("broken", settings, requests[i]);
        assert_int_equal(outcome.status, 1);
        assert_int_equal(count_in(outcome.err, "which is saved"), 1);
    }
    Outcome killed = disturb("broken", settings, "kill -KILL $rank1");
    assert_int_equal(killed.status, 128 + 9);
    assert_contains(run_ranks(2, "broken", settings).err, "resuming after update");
    const char *digest = "$GECTRAIN info --json %s/model.h5", *losses = "grep dev_loss %s/log.jsonl";
    assert_true(json_equal(json_at(parse_json(run(digest, scratch_path("unbroken")).out), "weights_digest"),
                           json_at(parse_json(run(digest, scratch_path("broken")).out), "weights_digest")));
    assert_string_equal(run(losses, scratch_path("unbroken")).out, run(losses, scratch_path("broken")).out);
}

static void test_a_waiting_rank_sleeps(void **state)
{
    (void)state;
    need_mpi();
    Outcome outcome = disturb("waiting", ENDLESS,
                              "ticks() { awk '{ print $14 + $15 }' /proc/$rank1/stat; }; kill -STOP $rank0; "
                              "sleep 0.2; before=$(ticks); "
                              "sleep 1; echo $((100 * ($(ticks) - before) / $(getconf CLK_TCK))); kill -CONT "
                              "$rank0; kill -TERM $rank0");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "\n");
    assert_in_range(strtol(outcome.out, NULL, 10), 0, 5); // per cent of a core
}

static void test_an_error_is_told_once_and_ends_the_job(void **state)
{
    (void)state;
    need_mpi();
    const struct {
        const char *ranks, *message;
        int status;
    } cases[] = {
        {format("2 %s", toy_command("typo", "train.lrr=1")), "train.lrr", 2},
        {format("2 %s", toy_command("diverged", ENDLESS " train.lr=1e30")), "stopped being finite", 1},
        {format("1 %s : -n 1 %s", toy_command("unlike", ""), toy_command("unlike", "run.seed=2")),
         "rank 1: its settings, corpora or models are not those of rank 0", 1},
    };
    for (size_t i = 0; i < GEC_COUNT(cases); i++) {
        Outcome outcome = run(MPIRUN "%s", cases[i].ranks);
        assert_int_equal(outcome.status, cases[i].status);
        assert_int_equal(count_in(outcome.err, "gectrain: "), 1);
        assert_contains(outcome.err, cases[i].message);
    }
}

static void test_without_the_module_only_a_lone_process_runs(void **state)
{
    (void)state;
    assert_null(strstr(run("ldd $GECTRAIN").out, "libmpi"));
    const char *copy = scratch_path("gectrain"), *command = toy_command("lone", "--dry-run");
    assert_int_equal(run("cp $GECTRAIN %s", copy).status, 0);
    assert_int_equal(run("GECTRAIN=%s; SLURM_STEP_NUM_TASKS=1 %s", copy, command).status, 0);
    Outcome outcome = run("GECTRAIN=%s; LD_LIBRARY_PATH= SLURM_STEP_NUM_TASKS=4 %s", copy, command);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "one of 4 ranks: cannot load the MPI module");
}

int main(void)
{
    static const char *const OPEN_MPI[][2] = {
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"OMPI_MCA_hwloc_base_binding_policy", "none"},
        {"OMPI_MCA_plm", "isolated"},
        {"OMPI_MCA_oob_tcp_if_include", "lo"},
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "self,vader"},
        {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"}, // containers may forbid it
        {"OMPI_MCA_odls_base_sigkill_timeout", "0"},
    };
    for (size_t i = 0; i < GEC_COUNT(OPEN_MPI); i++)
        setenv(OPEN_MPI[i][0], OPEN_MPI[i][1], true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_two_ranks_equal_two_batches_an_update_in_every_stage),
        cmocka_unit_test(test_ranks_may_have_several_batches_or_none),
        cmocka_unit_test(test_a_run_resumes_exactly_after_signals_and_a_dead_rank),
        cmocka_unit_test(test_a_waiting_rank_sleeps),
        cmocka_unit_test(test_an_error_is_told_once_and_ends_the_job),
        cmocka_unit_test(test_without_the_module_only_a_lone_process_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
