// Sums over GPUs through NCCL, on a stream of their own. The host never waits for them.
#include <cuda_runtime_api.h>
#include <nccl.h>
#include <stdlib.h>

#include "train/ranks/module.h"

typedef struct {
    GecAllReduce all_reduce;
    ncclComm_t gpus;
    cudaStream_t stream;
    cudaEvent_t event;
    const char *failure; // the first
} Nccl;

static bool check_cuda(Nccl *nccl, cudaError_t status)
{
    if (status != cudaSuccess && !nccl->failure)
        nccl->failure = cudaGetErrorString(status);
    return !nccl->failure;
}

static bool check_nccl(Nccl *nccl, ncclResult_t status)
{
    if (status != ncclSuccess && !nccl->failure)
        nccl->failure = ncclGetErrorString(status);
    return !nccl->failure;
}

static bool report(const Nccl *nccl, GecError *err)
{
    return gec_fail(err, "NCCL failed: %s", nccl->failure);
}

// A wait is for the event's latest recording, so one event serves for all.
static bool make_wait(Nccl *nccl, cudaStream_t waiter, cudaStream_t worker)
{
    return check_cuda(nccl, cudaEventRecord(nccl->event, worker)) &&
           check_cuda(nccl, cudaStreamWaitEvent(waiter, nccl->event, 0));
}

static void start(GecAllReduce *all_reduce, float *values, size_t count, void *stream)
{
    Nccl *nccl = (Nccl *)all_reduce;
    if (make_wait(nccl, nccl->stream, stream))
        check_nccl(nccl,
                   ncclAllReduce(values, values, count, ncclFloat32, ncclSum, nccl->gpus, nccl->stream));
}

static bool finish(GecAllReduce *all_reduce, void *stream, GecError *err)
{
    Nccl *nccl = (Nccl *)all_reduce;
    ncclResult_t earlier = ncclSuccess;
    return (check_nccl(nccl, ncclCommGetAsyncError(nccl->gpus, &earlier)) && check_nccl(nccl, earlier) &&
            make_wait(nccl, stream, nccl->stream)) ||
           report(nccl, err);
}

// Aborting waits for no other rank, which may have failed.
static void close_nccl(GecAllReduce *all_reduce)
{
    Nccl *nccl = (Nccl *)all_reduce;
    if (nccl->gpus)
        ncclCommAbort(nccl->gpus);
    if (nccl->event)
        cudaEventDestroy(nccl->event);
    if (nccl->stream)
        cudaStreamDestroy(nccl->stream);
    free(nccl);
}

static GecAllReduce *open_nccl(const GecWorld *world, GecError *err)
{
    Nccl *nccl = calloc(1, sizeof *nccl);
    if (!nccl) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    nccl->all_reduce = (GecAllReduce){.start = start, .finish = finish};
    ncclUniqueId id = {0};
    if (world->rank > 0 || check_nccl(nccl, ncclGetUniqueId(&id))) {
        world->broadcast(&id, sizeof id);
        if (check_cuda(nccl, cudaStreamCreateWithFlags(&nccl->stream, cudaStreamNonBlocking)) &&
            check_cuda(nccl, cudaEventCreateWithFlags(&nccl->event, cudaEventDisableTiming)) &&
            check_nccl(nccl, ncclCommInitRank(&nccl->gpus, world->n_ranks, id, world->rank)))
            return &nccl->all_reduce;
    }
    report(nccl, err);
    close_nccl(&nccl->all_reduce);
    return NULL;
}

__attribute__((visibility("default")))
const GecNcclModule gec_nccl = {GEC_RANKS_VERSION, open_nccl, close_nccl};
