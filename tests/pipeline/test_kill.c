// A run with every stage is killed at seeded points, and must end as an unbroken one does. Files change only
// in system calls, so the points are drawn among those. GECTRAIN_KILL_POINTS says how many.
#include "support/runs.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/random.h"

enum { WRITES_PER_POINT = 64 }; // most writes go to drafts, where one is as good as another

static bool is_point(long call, long *n_writes)
{
    static const long CALLS[] = {
        SYS_fsync,  SYS_renameat, SYS_linkat, SYS_unlinkat, SYS_mkdirat, SYS_flock,
#ifdef SYS_rename
        SYS_rename, SYS_link,     SYS_unlink, SYS_mkdir,
#endif
    };
    for (size_t i = 0; i < GEC_COUNT(CALLS); i++)
        if (call == CALLS[i])
            return true;
    return call == SYS_write || (call == SYS_pwrite64 && ++*n_writes % WRITES_PER_POINT == 0);
}

// Kills the command just before that point. Returns how many points it passed.
static size_t run_until(const char *command, size_t last_point)
{
    const char *quiet = format("ASAN_OPTIONS=detect_leaks=0 exec %s >/dev/null 2>&1", command);
    pid_t child = fork();
    if (child == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
            execl("/bin/sh", "sh", "-c", quiet, NULL);
        _exit(1);
    }
    int status;
    waitpid(child, &status, 0);
    if (!WIFSTOPPED(status)) {
        print_message("this system does not let a test trace its child\n");
        skip();
    }
    ptrace(PTRACE_SETOPTIONS, child, NULL, (long)(PTRACE_O_TRACESYSGOOD | PTRACE_O_EXITKILL));
    size_t n_points = 0;
    for (long n_writes = 0; WIFSTOPPED(status); waitpid(child, &status, 0)) {
        struct __ptrace_syscall_info info = {0};
        ptrace(PTRACE_GET_SYSCALL_INFO, child, sizeof info, &info);
        if (info.op == PTRACE_SYSCALL_INFO_ENTRY && is_point((long)info.entry.nr, &n_writes) &&
            n_points++ == last_point)
            kill(child, SIGKILL);
        else
            ptrace(PTRACE_SYSCALL, child, NULL,
                   (long)((WSTOPSIG(status) & 0x7F) == SIGTRAP ? 0 : WSTOPSIG(status)));
    }
    assert_true(WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 0);
    return n_points;
}

static const char *every_stage(void)
{
    const char *pairs = scratch_file("pairs.tsv", run("head -n 24 sample/train.tsv").out);
    const char *test = scratch_file("test.m2", run("awk 'NR <= 3' RS= ORS='\\n\\n' sample/test.m2").out);
    return format("run.share=true run.checkpoint_minutes=0 data.train=%s vocab.size=320 bert.vocab_size=120 "
                  "mlm.epochs=1 ged.epochs=1 "
                  "%s pseudo.max_sentences=16 pseudo.window=8 pretrain.epochs=2 pretrain.max_tokens=300 "
                  "pseudo.back_translation=0.3 pseudo.beam=1 "
                  "reverse.max_updates=2 masking.scheme=random train.epochs=2 train.max_tokens=500 "
                  "train.schedule=plateau train.2.max_updates=1 "
                  "ensemble.left_to_right=1 ensemble.right_to_left=1 eval.enabled=true eval.test=%s "
                  "analysis.enabled=true",
                  pairs, toy_pretraining(), test);
}

// All that a run leaves, but for times.
static const char *outcome_of(const char *folder)
{
    json_t *results = parse_json(read_file(format("%s/results.json", folder)));
    json_object_del(results, "stages");
    char *figures = json_dumps(results, JSON_SORT_KEYS | JSON_INDENT(1));
    Outcome files =
        run("for model in %s/model.h5 %s/members/*/model.h5; do $GECTRAIN info --json $model; done; "
            "cd %s && find .. -type f | sed 's/tfevents[.0-9]*//' | sort && cut -d, -f1-5 log.jsonl "
            "members/*/log.jsonl",
            folder, folder, folder);
    assert_int_equal(files.status, 0);
    const char *text = format("%s\n%s", figures, files.out);
    free(figures);
    return text;
}

static void a_run_survives_a_kill_at_any_point(void **state)
{
    (void)state;
    const char *overrides = every_stage(), *command = toy_command("runs/killed", overrides);
    const char *folder = scratch_path("runs/killed"), *wanted = getenv("GECTRAIN_KILL_POINTS");
    size_t n_points = run_until(command, SIZE_MAX), n_kills = wanted ? strtoul(wanted, NULL, 10) : 5;
    const char *unbroken = scratch_file("unbroken", outcome_of(folder));
    assert_int_equal(
        json_array_size(json_at(parse_json(read_file(format("%s/results.json", folder))), "stages")), 13);

    GecRandom random = {.key = 1};
    for (size_t i = 0; i < n_kills; i++) {
        size_t point = (i * n_points + gec_draw_below(&random, n_points)) / n_kills; // spread over the run
        run("rm -r %s", scratch_path("runs"));
        run_until(command, point);
        Outcome outcome = run("%s", command);
        if (outcome.status != 0)
            fail_msg("after a kill at point %zu of %zu:\n%s", point, n_points, outcome.err);
        outcome = run("diff -I seconds %s %s", unbroken, scratch_file("resumed", outcome_of(folder)));
        if (outcome.status != 0)
            fail_msg("a kill at point %zu of %zu changed:\n%s", point, n_points, outcome.out);
    }
    print_message("killed at %zu of %zu points\n", n_kills, n_points);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_run_survives_a_kill_at_any_point)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
