#include "train/ranks/ranks.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/installed.h"
#include "train/interruption.h"

struct GecRanks {
    GecWorld *world;
    int real_stderr;
    const GecNcclModule *nccl;
    GecAllReduce *gpu_summer;
};

// Open MPI's comes first, since under Slurm mpirun starts its own daemons with srun.
static long count_launched(void)
{
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < GEC_COUNT(NAMES); i++) {
        const char *count = getenv(NAMES[i]);
        if (count)
            return strtol(count, NULL, 10);
    }
    return 0;
}

// Modules stay loaded, as their libraries leave threads behind, and global, as MPI's plugins need.
static const void *load_module(const char *file, const char *symbol, const char *library, GecError *err)
{
    void *module = gec_module_open(file, RTLD_NOW | RTLD_GLOBAL);
    const int *version = module ? dlsym(module, symbol) : NULL;
    if (!version)
        gec_error_set(err, "cannot load the %s module (%s); it is built when %s is found", library, dlerror(),
                      library);
    else if (*version != GEC_RANKS_VERSION)
        gec_error_set(err, "%s is of another release than the program; build them together", file);
    return version && *version == GEC_RANKS_VERSION ? version : NULL;
}

static void fall_silent(GecRanks *ranks)
{
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere < 0)
        return;
    if ((ranks->real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0)
        dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

bool gec_ranks_were_launched(void)
{
    return count_launched() > 0;
}

bool gec_ranks_join(GecRanks **ranks, GecError *err)
{
    *ranks = NULL;
    long n_launched = count_launched();
    if (n_launched <= 1)
        return true;
    const GecMpiModule *mpi = load_module("libgectrain-mpi.so", "gec_mpi", "MPI", err);
    GecWorld *world = mpi ? mpi->join(err) : NULL;
    if (!world)
        return gec_fail_within(err, "this is one of %ld ranks", n_launched);
    if (world->n_ranks != n_launched)
        return gec_fail(
            err,
            "%ld ranks were launched, but MPI joins %d; use srun --mpi=pmix, or the mpirun of the "
            "MPI that gectrain was built with",
            n_launched, world->n_ranks);
    if (!(*ranks = malloc(sizeof **ranks)))
        return gec_fail(err, "out of memory");
    **ranks = (GecRanks){.world = world, .real_stderr = -1};
    if (world->rank > 0) {
        fall_silent(*ranks);
        gec_interruption_ignore();
    }
    return true;
}

void gec_ranks_leave(GecRanks *ranks, const GecError *failure)
{
    if (!ranks)
        return;
    GecWorld *world = ranks->world;
    if (ranks->real_stderr >= 0) {
        dup2(ranks->real_stderr, STDERR_FILENO);
        close(ranks->real_stderr);
    }
    free(ranks);
    if (!failure) {
        world->leave(world);
        return;
    }
    if (world->rank > 0)
        fprintf(stderr, "gectrain: rank %d: %s\n", world->rank, failure->message);
    else
        fprintf(stderr, "gectrain: %s\n", failure->message);
    world->abort(failure->is_usage ? 2 : 1);
}

GecRankInfo gec_ranks_info(const GecRanks *ranks)
{
    if (!ranks)
        return (GecRankInfo){.n_ranks = 1, .n_local = 1, .n_on_same_cores = 1};
    const GecWorld *world = ranks->world;
    return (GecRankInfo){world->rank, world->n_ranks, world->local_rank, world->n_local,
                         world->n_on_same_cores};
}

bool gec_ranks_is_leader(const GecRanks *ranks)
{
    return !ranks || ranks->world->rank == 0;
}

bool gec_ranks_is_mine(const GecRanks *ranks, size_t item)
{
    return !ranks || item % ranks->world->n_ranks == (size_t)ranks->world->rank;
}

void gec_ranks_broadcast(const GecRanks *ranks, void *data, size_t size_bytes)
{
    if (ranks)
        ranks->world->broadcast(data, size_bytes);
}

void gec_ranks_sum(const GecRanks *ranks, double *values, size_t count)
{
    if (ranks)
        ranks->world->sum(values, count);
}

void gec_ranks_barrier(const GecRanks *ranks)
{
    gec_ranks_any(ranks, false);
}

bool gec_ranks_any(const GecRanks *ranks, bool holds)
{
    double count = holds;
    gec_ranks_sum(ranks, &count, 1);
    return count > 0;
}

bool gec_ranks_connect(GecRanks *ranks, GecDevice *device, GecError *err)
{
    if (!ranks || !device->is_gpu)
        return true;
    device->optional.stream(device); // makes it the current GPU
    return (ranks->nccl = load_module("libgectrain-nccl.so", "gec_nccl", "NCCL", err)) &&
           (ranks->gpu_summer = ranks->nccl->open(ranks->world, err));
}

void gec_ranks_disconnect(GecRanks *ranks)
{
    if (!ranks || !ranks->gpu_summer)
        return;
    ranks->nccl->close(ranks->gpu_summer);
    ranks->gpu_summer = NULL;
}

GecAllReduce *gec_ranks_all_reduce(const GecRanks *ranks)
{
    if (!ranks)
        return NULL;
    return ranks->gpu_summer ? ranks->gpu_summer : &ranks->world->all_reduce;
}
