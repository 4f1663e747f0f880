// Ranks through MPI.
#include <math.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

#include "train/ranks/module.h"

typedef struct {
    GecWorld world;
    MPI_Request sums[GEC_MAX_SUMS];
    int n_sums;
} World;

// MPI's own waits spin. A nap here is a small share of the wait so far, so a short wait stays short.
static void nap_until_done(MPI_Request request)
{
    static const double SHARE = 1.0 / 16, SHORTEST_SECONDS = 1e-4, LONGEST_SECONDS = 0.05;
    double started_at = MPI_Wtime();
    for (int is_done = false;;) {
        MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
        if (is_done)
            return;
        double seconds = fmin(SHARE * (MPI_Wtime() - started_at), LONGEST_SECONDS);
        if (seconds < SHORTEST_SECONDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * seconds)}, NULL);
    }
}

static void broadcast(void *data, size_t size_bytes)
{
    MPI_Request request;
    MPI_Ibcast(data, (int)size_bytes, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    nap_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void sum(double *values, size_t count)
{
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD, &request);
    nap_until_done(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void start(GecAllReduce *all_reduce, float *values, size_t count, void *stream)
{
    (void)stream;
    World *self = (World *)all_reduce;
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD,
                   &self->sums[self->n_sums++]);
}

static void advance(GecAllReduce *all_reduce)
{
    World *self = (World *)all_reduce;
    int are_done;
    MPI_Testall(self->n_sums, self->sums, &are_done, MPI_STATUSES_IGNORE);
}

static bool finish(GecAllReduce *all_reduce, void *stream, GecError *err)
{
    (void)stream, (void)err;
    World *self = (World *)all_reduce;
    MPI_Waitall(self->n_sums, self->sums, MPI_STATUSES_IGNORE);
    self->n_sums = 0;
    return true;
}

static void leave(GecWorld *world)
{
    MPI_Finalize();
    free(world);
}

static void abort_job(int status)
{
    MPI_Abort(MPI_COMM_WORLD, status);
}

// Launchers bind a rank to a core, to a socket or to nothing.
static int count_on_same_cores(MPI_Comm machine)
{
    cpu_set_t cores = {0};
    sched_getaffinity(0, sizeof cores, &cores);
    int n_users[CPU_SETSIZE], most = 1;
    for (int core = 0; core < CPU_SETSIZE; core++)
        n_users[core] = CPU_ISSET(core, &cores) != 0;
    MPI_Allreduce(MPI_IN_PLACE, n_users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &cores) && n_users[core] > most)
            most = n_users[core];
    return most;
}

static GecWorld *join(GecError *err)
{
    World *self = calloc(1, sizeof *self);
    int threading;
    if (!self || MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading) != MPI_SUCCESS) {
        gec_error_set(err, self ? "MPI cannot start" : "out of memory");
        free(self);
        return NULL;
    }
    GecWorld *world = &self->world;
    *world = (GecWorld){
        {start, advance, finish}, .broadcast = broadcast, .sum = sum, .leave = leave, .abort = abort_job};
    MPI_Comm_rank(MPI_COMM_WORLD, &world->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world->n_ranks);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, world->rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &world->local_rank);
    MPI_Comm_size(machine, &world->n_local);
    world->n_on_same_cores = count_on_same_cores(machine);
    MPI_Comm_free(&machine);
    return world;
}

__attribute__((visibility("default"))) const GecMpiModule gec_mpi = {GEC_RANKS_VERSION, join};
