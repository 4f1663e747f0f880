#include "train/ranks/buckets.h"

static void *stream_of(GecDevice *device)
{
    return device->optional.stream ? device->optional.stream(device) : NULL;
}

// Bucket n, counted from the end, lies between edges n + 1 and n.
static float *edge(const GecBuckets *buckets, int n)
{
    enum { ALIGNMENT = 64 };
    size_t offset = buckets->count * (GEC_MAX_SUMS - n) / GEC_MAX_SUMS;
    return buckets->gradients + (n ? offset / ALIGNMENT * ALIGNMENT : offset);
}

void gec_buckets_send(void *context, const float *from)
{
    GecBuckets *buckets = context;
    GecAllReduce *all_reduce = buckets->all_reduce;
    for (; buckets->n_sent < GEC_MAX_SUMS; buckets->n_sent++) {
        float *start = edge(buckets, buckets->n_sent + 1);
        if (from && start < from)
            break;
        all_reduce->start(all_reduce, start, edge(buckets, buckets->n_sent) - start,
                          stream_of(buckets->device));
    }
    if (all_reduce->advance)
        all_reduce->advance(all_reduce);
}

bool gec_buckets_finish(GecBuckets *buckets, GecError *err)
{
    buckets->n_sent = 0;
    return buckets->all_reduce->finish(buckets->all_reduce, stream_of(buckets->device), err);
}
