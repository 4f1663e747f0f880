// What the MPI and NCCL modules give the program. Only they link those libraries.
//
// Every rank must make the same calls in the same order.
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { GEC_RANKS_VERSION = 1 }; // raise it with any change here: modules are checked against it
enum { GEC_MAX_SUMS = 16 };     // under way at once

// Sums arrays of device memory over the ranks, in place, while the device goes on working.
typedef struct GecAllReduce {
    // `stream` is a GPU's, and holds the ops that write the values.
    void (*start)(struct GecAllReduce *, float *values, size_t count, void *stream);
    void (*advance)(struct GecAllReduce *); // if set, sums move only while it is called now and then
    bool (*finish)(struct GecAllReduce *, void *stream, GecError *err); // later ops see the sums
} GecAllReduce;

// A failure of MPI ends the job.
typedef struct GecWorld {
    GecAllReduce all_reduce; // of the host's memory
    int rank, n_ranks;
    int local_rank, n_local; // on this machine
    int n_on_same_cores;     // this rank included
    // These sleep through a long wait.
    void (*broadcast)(void *data, size_t size_bytes); // from rank 0
    void (*sum)(double *values, size_t count);
    void (*leave)(struct GecWorld *);
    void (*abort)(int status); // ends every rank
} GecWorld;

// Exported as "gec_mpi".
typedef struct {
    int version;
    GecWorld *(*join)(GecError *err);
} GecMpiModule;

// Exported as "gec_nccl". The rank's GPU must be the thread's current one.
typedef struct {
    int version;
    GecAllReduce *(*open)(const GecWorld *world, GecError *err);
    void (*close)(GecAllReduce *);
} GecNcclModule;
