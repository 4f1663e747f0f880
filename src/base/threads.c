#include "base/threads.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/progress.h"

// Waking a thread takes longer than a small op, so one that waits first spins. It yields as it does, so that
// on a busy machine the time goes to other work.
enum { N_SPINS_BEFORE_YIELDING = 64, CACHE_LINE_BYTES = 128 };
static const double SECONDS_BEFORE_SLEEPING = 1e-3;

enum { IDLE, OFFERED, BUSY, BUSY_AND_AWAITED };

typedef struct {
    GecThreads *pool;
    pthread_t thread;
    atomic_uint state;
    char padding[CACHE_LINE_BYTES];
} Worker;

// There are no locks, which a fork could leave held.
struct GecThreads {
    GecShareWork *work;
    void *job;
    pid_t owner; // the process in which the workers run; 0 before they start
    int n_workers, n_started;
    atomic_uint n_wakings;
    atomic_int n_sleeping;
    atomic_bool must_end;
    Worker workers[];
};

static void sleep_while(atomic_uint *word, unsigned value)
{
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, NULL, NULL, 0);
}

static void wake_all(atomic_uint *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

// False if the word still has that value when it is time to sleep.
static bool spin_while(atomic_uint *word, unsigned value)
{
    for (int i = 0; i < N_SPINS_BEFORE_YIELDING; i++) {
        if (*word != value)
            return true;
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
    }
    for (double end = gec_clock_seconds() + SECONDS_BEFORE_SLEEPING; *word == value; sched_yield())
        if (gec_clock_seconds() >= end)
            return false;
    return true;
}

static void wait_for_offer(Worker *worker)
{
    GecThreads *pool = worker->pool;
    if (spin_while(&worker->state, IDLE))
        return;
    unsigned n_wakings = pool->n_wakings;
    pool->n_sleeping++;
    if (worker->state == IDLE)
        sleep_while(&pool->n_wakings, n_wakings);
    pool->n_sleeping--;
}

static void *serve(void *argument)
{
    Worker *worker = argument;
    GecThreads *pool = worker->pool;
    for (; !pool->must_end; wait_for_offer(worker)) {
        if (!atomic_compare_exchange_strong(&worker->state, &(unsigned){OFFERED}, BUSY))
            continue;
        if (pool->must_end)
            break;
        pool->work(pool->job, (int)(worker - pool->workers) + 1);
        if (atomic_exchange(&worker->state, IDLE) == BUSY_AND_AWAITED)
            wake_all(&worker->state);
    }
    return NULL;
}

// The workers take no signals, which are the host's to handle.
static void start_workers(GecThreads *pool)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pool->owner = getpid();
    pool->n_sleeping = 0;
    for (pool->n_started = 0; pool->n_started < pool->n_workers; pool->n_started++) {
        Worker *worker = &pool->workers[pool->n_started];
        if (pthread_create(&worker->thread, NULL, serve, worker) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

GecThreads *gec_threads_new(int n_threads, GecError *err)
{
    GecThreads *pool = calloc(1, sizeof *pool + (n_threads - 1) * sizeof(Worker));
    if (!pool) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    for (; pool->n_workers < n_threads - 1; pool->n_workers++)
        pool->workers[pool->n_workers].pool = pool;
    return pool;
}

static void offer(GecThreads *pool, int n_workers)
{
    for (int i = 0; i < n_workers; i++)
        pool->workers[i].state = OFFERED;
    if (pool->n_sleeping) {
        pool->n_wakings++;
        wake_all(&pool->n_wakings);
    }
}

void gec_threads_free(GecThreads *pool)
{
    if (pool && pool->owner == getpid()) {
        pool->must_end = true;
        offer(pool, pool->n_started);
        for (int i = 0; i < pool->n_started; i++)
            pthread_join(pool->workers[i].thread, NULL);
    }
    free(pool);
}

static void wait_until_idle(Worker *worker)
{
    if (spin_while(&worker->state, BUSY) ||
        !atomic_compare_exchange_strong(&worker->state, &(unsigned){BUSY}, BUSY_AND_AWAITED))
        return;
    while (worker->state != IDLE)
        sleep_while(&worker->state, BUSY_AND_AWAITED);
}

void gec_threads_run(GecThreads *pool, int n_shares, GecShareWork *work, void *job)
{
    if (n_shares > 1 && !pool->owner)
        start_workers(pool);
    pool->work = work;
    pool->job = job;
    if (n_shares > 1)
        offer(pool, n_shares - 1);
    work(job, 0);
    bool has_taken_back = false;
    for (int share = 1; share < n_shares; share++)
        if (atomic_compare_exchange_strong(&pool->workers[share - 1].state, &(unsigned){OFFERED}, IDLE)) {
            work(job, share);
            has_taken_back = true;
        }
    for (int share = 1; share < n_shares; share++)
        wait_until_idle(&pool->workers[share - 1]);
    if (has_taken_back && pool->owner != getpid()) // a fork keeps no thread but its caller's
        pool->owner = 0;
}

void gec_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds)
{
    struct timespec until = {(time_t)seconds, (long)(1e9 * (seconds - (double)(time_t)seconds))};
    pthread_cond_clockwait(condition, lock, CLOCK_MONOTONIC, &until);
}
