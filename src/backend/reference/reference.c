#include "backend/reference/reference.h"

#include <stdlib.h>

#include "backend/reference/internal.h"
#include "base/memory.h"

static void close_device(GecDevice *device)
{
    free(device);
}

static void *allocate(GecDevice *device, size_t size_bytes)
{
    (void)device;
    void *memory;
    return posix_memalign(&memory, 256, size_bytes ? size_bytes : 1) == 0 ? memory : NULL;
}

static void release(GecDevice *device, void *memory)
{
    (void)device;
    free(memory);
}

static size_t free_bytes(GecDevice *device)
{
    (void)device;
    return gec_memory_free_bytes();
}

static void clear(GecDevice *device, void *memory, size_t size_bytes)
{
    (void)device;
    if (size_bytes)
        memset(memory, 0, size_bytes);
}

static void copy(GecDevice *device, void *to, const void *from, size_t size_bytes)
{
    (void)device;
    if (size_bytes)
        memcpy(to, from, size_bytes);
}

static bool wait_for_ops(GecDevice *device, GecError *err)
{
    (void)device, (void)err;
    return true;
}

#define ENTRY(name, Arguments, n_cases) .name = gec_reference_##name,

const GecOps gec_reference_ops = {.close = close_device,
                                  .allocate = allocate,
                                  .release = release,
                                  .free_bytes = free_bytes,
                                  .clear = clear,
                                  .upload = copy,
                                  .download = copy,
                                  .wait = wait_for_ops,
                                  GEC_OPS(ENTRY)};

GecDevice *gec_reference_open(GecError *err)
{
    GecDevice *device = malloc(sizeof *device);
    if (!device) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    *device = (GecDevice){.ops = gec_reference_ops, .compute_type = GEC_F32, .description = "reference"};
    return device;
}
