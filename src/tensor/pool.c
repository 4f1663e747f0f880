#include "tensor/pool.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

enum { ALIGNMENT = 256, LEAST_BLOCK_BYTES = 1 << 24, MAX_BLOCKS = 128, MAX_GAPS = 512 };

typedef struct {
    char *start;
    size_t size_bytes;
} Range;

struct GecPool {
    GecDevice *device;
    size_t total_bytes, taken_bytes, most_taken_bytes;
    size_t first_block_bytes; // at least, once it is needed again
    int n_blocks, n_gaps;
    Range blocks[MAX_BLOCKS];
    Range gaps[MAX_GAPS]; // what is free, in no order
};

static void *allocate(GecDevice *device, size_t size_bytes, GecError *err)
{
    void *memory = device->ops.allocate(device, size_bytes);
    if (!memory)
        gec_error_set(err, "out of memory: %s has no room for %.0f MB more", device->description,
                      1e-6 * (double)size_bytes);
    return memory;
}

void *gec_device_zeros(GecDevice *device, size_t size_bytes, GecError *err)
{
    void *memory = allocate(device, GEC_MAX(size_bytes, 1), err);
    if (memory)
        (device->optional.discard ? device->optional.discard : device->ops.clear)(device, memory, size_bytes);
    return memory;
}

bool gec_buffer_reserve(GecDevice *device, GecBuffer *buffer, size_t size_bytes, GecError *err)
{
    if (size_bytes <= buffer->size_bytes)
        return true;
    device->ops.release(device, buffer->memory);
    size_bytes += device->is_gpu ? size_bytes / 2 : 0; // there, growing waits for the card
    buffer->memory = allocate(device, size_bytes, err);
    buffer->size_bytes = buffer->memory ? size_bytes : 0;
    return buffer->memory;
}

GecPool *gec_pool_new(GecDevice *device, GecError *err)
{
    GecPool *pool = calloc(1, sizeof *pool);
    if (pool)
        pool->device = device;
    else
        gec_error_set(err, "out of memory");
    return pool;
}

void gec_pool_free(GecPool *pool)
{
    for (int i = 0; pool && i < pool->n_blocks; i++)
        pool->device->ops.release(pool->device, pool->blocks[i].start);
    free(pool);
}

// Blocks that were added one by one fit no batch well, so one that holds the largest so far replaces them.
static void merge_blocks(GecPool *pool)
{
    size_t needed_bytes = GEC_MAX(pool->most_taken_bytes, pool->first_block_bytes);
    pool->first_block_bytes = needed_bytes + needed_bytes / 8;
    while (pool->n_blocks)
        pool->device->ops.release(pool->device, pool->blocks[--pool->n_blocks].start);
    pool->total_bytes = 0;
}

void gec_pool_reset(GecPool *pool)
{
    if (pool->n_blocks > 1)
        merge_blocks(pool);
    pool->taken_bytes = 0;
    memcpy(pool->gaps, pool->blocks, pool->n_blocks * sizeof(Range));
    pool->n_gaps = pool->n_blocks;
}

static size_t aligned(size_t size_bytes)
{
    return (GEC_MAX(size_bytes, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

// A gap that finds no place in the list is lost until the next reset.
static void add_gap(GecPool *pool, Range gap)
{
    if (gap.size_bytes && pool->n_gaps < MAX_GAPS)
        pool->gaps[pool->n_gaps++] = gap;
}

static Range remove_gap(GecPool *pool, int index)
{
    Range gap = pool->gaps[index];
    pool->gaps[index] = pool->gaps[--pool->n_gaps];
    return gap;
}

// Blocks grow by a quarter of the total, so MAX_BLOCKS of them outgrow any device.
static Range add_block(GecPool *pool, size_t size_bytes, GecError *err)
{
    size_bytes = GEC_MAX(size_bytes, aligned(pool->total_bytes / 4 + LEAST_BLOCK_BYTES));
    if (!pool->n_blocks)
        size_bytes = GEC_MAX(size_bytes, aligned(pool->first_block_bytes));
    // The spare bytes keep one block from touching the next, so gaps never join across blocks.
    Range block = {allocate(pool->device, size_bytes + ALIGNMENT, err), size_bytes};
    if (block.start) {
        pool->blocks[pool->n_blocks++] = block;
        pool->total_bytes += size_bytes;
    }
    return block;
}

void *gec_pool_take(GecPool *pool, size_t size_bytes, GecError *err)
{
    size_bytes = aligned(size_bytes);
    pool->taken_bytes += size_bytes;
    pool->most_taken_bytes = GEC_MAX(pool->most_taken_bytes, pool->taken_bytes);
    int best = -1;
    for (int i = 0; i < pool->n_gaps; i++)
        if (pool->gaps[i].size_bytes >= size_bytes &&
            (best < 0 || pool->gaps[i].size_bytes < pool->gaps[best].size_bytes))
            best = i;
    Range gap = best >= 0 ? remove_gap(pool, best) : add_block(pool, size_bytes, err);
    if (gap.start)
        add_gap(pool, (Range){gap.start + size_bytes, gap.size_bytes - size_bytes});
    return gap.start;
}

void gec_pool_give(GecPool *pool, void *memory, size_t size_bytes)
{
    Range freed = {memory, aligned(size_bytes)};
    pool->taken_bytes -= freed.size_bytes;
    for (int i = pool->n_gaps - 1; i >= 0; i--) {
        Range gap = pool->gaps[i];
        bool is_before = gap.start + gap.size_bytes == freed.start;
        if (is_before || freed.start + freed.size_bytes == gap.start) {
            freed = (Range){is_before ? gap.start : freed.start, gap.size_bytes + freed.size_bytes};
            remove_gap(pool, i);
        }
    }
    add_gap(pool, freed);
}
