// Hands out device memory from a few large blocks, so that a warm step never asks the device for more.
// Ops run in order, so memory may be given back as soon as the last op that uses it has been called.
#pragma once

#include "backend/ops.h"

typedef struct GecPool GecPool;

GecPool *gec_pool_new(GecDevice *device, GecError *err);
void gec_pool_free(GecPool *pool);

void *gec_pool_take(GecPool *pool, size_t size_bytes, GecError *err); // not cleared
void gec_pool_give(GecPool *pool, void *memory, size_t size_bytes);
void gec_pool_reset(GecPool *pool); // gives everything back

// Memory straight from the device, cleared. Release it through the device.
void *gec_device_zeros(GecDevice *device, size_t size_bytes, GecError *err);

// Device memory that moves only when it must grow, and then loses its contents. The struct starts zeroed,
// and the memory is released through the device.
typedef struct {
    void *memory;
    size_t size_bytes;
} GecBuffer;

bool gec_buffer_reserve(GecDevice *device, GecBuffer *buffer, size_t size_bytes, GecError *err);
