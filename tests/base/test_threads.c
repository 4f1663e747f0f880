#include "base/threads.h"

#include <stdint.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/cores.h"
#include "base/kernel_files.h"
#include "support/support.h"

enum { N_THREADS = 5 };

typedef struct {
    int n_calls[N_THREADS];
    useconds_t pause;
} Job;

static void count_call(void *context, int share)
{
    Job *job = context;
    if (job->pause)
        usleep(share ? job->pause : job->pause / 8);
    job->n_calls[share]++;
}

// The pauses are long enough to send the workers to sleep, and then the caller.
static bool each_share_runs_once(GecThreads *threads, int n_rounds)
{
    for (int round = 0; round < n_rounds; round++) {
        Job job = {.pause = round % 500 == 499 ? 4000 : 0};
        int n_shares = 1 + round % N_THREADS;
        if (round % 700 == 699)
            usleep(4000);
        gec_threads_run(threads, n_shares, count_call, &job);
        for (int share = 0; share < N_THREADS; share++)
            if (job.n_calls[share] != (share < n_shares))
                return false;
    }
    return true;
}

static size_t count_threads(void)
{
    return gec_kernel_number("/proc/self", "status", "Threads:", 0);
}

static void assert_child_succeeds(pid_t child)
{
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void shares_run_once_here_and_in_a_forked_child(void **state)
{
    (void)state;
    GecError err;
    GecThreads *threads = gec_threads_new(N_THREADS, &err);
    assert_ok(threads);
    assert_int_equal(count_threads(), 1);
    assert_true(each_share_runs_once(threads, 20000));
    assert_int_equal(count_threads(), N_THREADS);
    pid_t child = fork();
    if (!child) {
        alarm(60);
        bool ok = each_share_runs_once(threads, 2000) && count_threads() == N_THREADS;
        gec_threads_free(threads);
        _exit(!ok);
    }
    assert_child_succeeds(child);
    gec_threads_free(threads);
}

static void work_is_done_where_no_thread_can_start(void **state)
{
    (void)state;
    skip_if_sanitized();
    pid_t child = fork();
    if (!child) {
        GecThreads *threads = gec_threads_new(GEC_MAX_THREADS, &(GecError){0});
        rlim_t room = gec_kernel_number("/proc/self", "status", "VmSize:", 0) + (1 << 20);
        setrlimit(RLIMIT_AS, &(struct rlimit){room, room});
        bool ok = each_share_runs_once(threads, 100) && count_threads() < GEC_MAX_THREADS;
        gec_threads_free(threads);
        _exit(!ok);
    }
    assert_child_succeeds(child);
}

static size_t quota_in(const char *membership)
{
    return gec_cores_allowed_by_groups(scratch_file("membership", membership), scratch_path("groups"));
}

static void a_cpu_quota_limits_the_threads(void **state)
{
    (void)state;
    run("mkdir -p %s %s", scratch_path("groups/jobs/mine"), scratch_path("groups/cpu"));
    scratch_file("groups/jobs/mine/cpu.max", "max 100000\n");
    assert_true(quota_in("0::/jobs/mine\n") == SIZE_MAX);
    scratch_file("groups/jobs/cpu.max", "250000 100000\n");
    assert_int_equal(quota_in("0::/jobs/mine\n"), 3);
    scratch_file("groups/cpu/cpu.cfs_period_us", "100000\n");
    scratch_file("groups/cpu/cpu.cfs_quota_us", "-1\n");
    assert_true(quota_in("3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n") == SIZE_MAX);
    scratch_file("groups/cpu/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(quota_in("3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n"), 1);
    assert_true(quota_in("3:cpuset:/\n") == SIZE_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_run_once_here_and_in_a_forked_child),
        cmocka_unit_test(work_is_done_where_no_thread_can_start),
        cmocka_unit_test(a_cpu_quota_limits_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
