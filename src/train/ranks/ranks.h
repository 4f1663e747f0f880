// The processes that a launcher (mpirun, srun) started for one run. Rank 0 leads: it alone writes, prints
// and decides to stop. NULL stands for a process on its own, and every function accepts it.
//
// Every rank must make the calls that exchange something, in the same order.
#pragma once

#include "backend/ops.h"
#include "train/ranks/module.h"

typedef struct GecRanks GecRanks;

// Sets *ranks to NULL unless a launcher started several processes. The ranks after 0 then lose their stderr,
// and ignore the signals that ask a run to stop, lest their death end rank 0 before it has saved.
bool gec_ranks_join(GecRanks **ranks, GecError *err);
bool gec_ranks_were_launched(void); // by mpirun or srun, even as one
// With a `failure`, it prints that and ends every rank, since the others may be waiting for this one.
void gec_ranks_leave(GecRanks *ranks, const GecError *failure);

typedef struct {
    int rank, n_ranks;
    int local_rank, n_local; // on this machine
    int n_on_same_cores;
} GecRankInfo;

GecRankInfo gec_ranks_info(const GecRanks *ranks);
bool gec_ranks_is_leader(const GecRanks *ranks);
bool gec_ranks_is_mine(const GecRanks *ranks, size_t item); // of items that are dealt out in turn

// Exchanges of a little host memory. They sleep through a long wait.
void gec_ranks_broadcast(const GecRanks *ranks, void *data, size_t size_bytes); // from rank 0
void gec_ranks_sum(const GecRanks *ranks, double *values, size_t count);
bool gec_ranks_any(const GecRanks *ranks, bool holds);
void gec_ranks_barrier(const GecRanks *ranks);

// Readies the sums of the device's memory: through MPI for a CPU, and NCCL for a GPU.
bool gec_ranks_connect(GecRanks *ranks, GecDevice *device, GecError *err);
void gec_ranks_disconnect(GecRanks *ranks); // before the device closes
GecAllReduce *gec_ranks_all_reduce(const GecRanks *ranks);
