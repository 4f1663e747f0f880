// Loops whose items are done on several threads.
#pragma once

#include "base/arena.h"

// `thread` is from 0, and below the number of threads.
typedef bool GecItemWork(void *job, size_t item, int thread, GecError *err);

// The failure is that of the first item that fails, whatever the number of threads.
bool gec_parallel_for(int n_threads, size_t n_items, GecItemWork *work, void *job, GecError *err);

// A stream of items, each of which has an arena of its own from `read` to `write`.
typedef struct {
    bool (*read)(void *job, GecArena *arena, void **item, GecError *err); // in order; NULL ends the stream
    bool (*work)(void *job, GecArena *arena, void *item, GecError *err);  // on any thread
    bool (*write)(void *job, void *item, GecError *err);                  // in order
} GecParallelSteps;

// Holds two items for each thread at most.
bool gec_parallel_stream(int n_threads, const GecParallelSteps *steps, void *job, GecError *err);
