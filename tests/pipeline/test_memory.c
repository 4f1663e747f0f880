// A run's memory is what its plan says, and too little is refused at the start.
#include "support/runs.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// Short pairs, and one near the limit of length, which is in the dev set too.
static const char *settings(int n_epochs)
{
#ifdef __SANITIZE_ADDRESS__
    print_message("the sanitizer's own memory hides the run's\n");
    skip();
#endif
    const char *longest = run("yes 'a b c d' | head -n 220 | xargs | sed 's/.*/&\\t&/'").out;
    const char *train = scratch_file(
        "train.tsv", format("%s%s", run("seq 200 | sed 's/.*/a b c d\\ta b d c/'").out, longest));
    return format(
        TOY_WITHOUT_BERT
        " sweep.enabled=false data.train=%s data.dev=%s model.width=64 model.ffn=4096 model.encoder_layers=3 "
        "train.max_tokens=1000 train.epochs=%d",
        train, scratch_file("dev.tsv", longest), n_epochs);
}

static double peak_mb(const char *name, int n_epochs)
{
    const char *command = format("exec %s >/dev/null 2>&1", toy_command(name, settings(n_epochs)));
    pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(1);
    }
    int status;
    struct rusage usage;
    wait4(child, &status, 0, &usage);
    assert_int_equal(status, 0);
    return 1024e-6 * (double)usage.ru_maxrss;
}

static void memory_is_as_planned_and_flat(void **state)
{
    (void)state;
    skip_if_sanitized();
    const char *line = "%s --dry-run | awk '$1 == \"train\" && $NF == \"MB\" {print $(NF - 1)}'";
    double planned = strtod(run(line, toy_command("planned", settings(3))).out, NULL);
    // Only from the second epoch does a validation come on top of the memory that the dev loss took.
    double after_two = peak_mb("two", 2), after_six = peak_mb("six", 6);
    assert_near(planned / after_six, 1, 0.2);
    assert_near(after_six / after_two, 1, 0.05);
}

static void a_limit_is_refused_at_the_start_or_suffices(void **state)
{
    (void)state;
    skip_if_sanitized();
    enum { STEP_KB = 32 * 1024 };
    const char *command = format("OMP_NUM_THREADS=1 timeout 60 %s", toy_command("limited", settings(1)));
    int limit_kb = 32 * STEP_KB;
    while (run("ulimit -v %d; %s --dry-run", limit_kb, command).status == 0)
        limit_kb -= STEP_KB;
    Outcome refused = run("ulimit -v %d; %s", limit_kb, command);
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "the train stage needs about");
    assert_contains(refused.err, "lower train.max_tokens");
    assert_string_equal(run("ls %s", scratch_path("limited")).out, "");
    assert_int_equal(run("ulimit -v %d; %s", limit_kb + STEP_KB, command).status, 0);
}

int main(void)
{
    unsetenv("MALLOC_PERTURB_"); // Meson sets it, and malloc then touches pages that a run never would
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_as_planned_and_flat),
        cmocka_unit_test(a_limit_is_refused_at_the_start_or_suffices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
