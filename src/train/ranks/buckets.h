// Sums a block of gradients over the ranks while backward still fills it.
//
// Models declare their weights from the bottom up, so gradients become final from the block's end. Its equal
// buckets always go from last to first, whatever a rank's batch made it compute: ranks differ only in when.
#pragma once

#include "backend/ops.h"
#include "train/ranks/module.h"

typedef struct {
    GecAllReduce *all_reduce;
    GecDevice *device;
    float *gradients;
    size_t count;
    int n_sent;
} GecBuckets;

// Sends the buckets that lie at or after `from`, or all if that is NULL. It serves as a pass's `on_final`.
void gec_buckets_send(void *buckets, const float *from);

// Once all are sent: makes later ops see the sums.
bool gec_buckets_finish(GecBuckets *buckets, GecError *err);
