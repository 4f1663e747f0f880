// A pool of threads that is safe inside other programs, as OpenMP is not. It goes on working after a fork,
// and if threads cannot start. It gives way to other processes, and leaves no thread behind.
#pragma once

#include <pthread.h>

#include "base/error.h"

enum { GEC_MAX_THREADS = 1024 };

// It serves one caller at a time, who counts among its threads.
typedef struct GecThreads GecThreads;

GecThreads *gec_threads_new(int n_threads, GecError *err); // they start when first needed
void gec_threads_free(GecThreads *threads);

// Calls `work` once for each share, from 0 to n_shares - 1, which is at most the number of threads. Share i
// is meant for thread i, but the caller does any that its thread has not begun. So a share may not wait for
// another.
typedef void GecShareWork(void *job, int share);
void gec_threads_run(GecThreads *threads, int n_shares, GecShareWork *work, void *job);

// As pthread_cond_wait, but only until that time of gec_clock_seconds.
void gec_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, double seconds);
