#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sanitizer.h"

enum { FIRST_BLOCK_BYTES = 1 << 14, LARGEST_STEP_BYTES = 1 << 26 };

// AddressSanitizer sees only whole blocks, unless it is told of the gaps between allocations.
enum { GAP_BYTES = GEC_IS_SANITIZED ? 16 : 0 };

typedef struct Block {
    struct Block *next;
    size_t size_bytes, used_bytes;
    alignas(max_align_t) char bytes[];
} Block;

typedef struct Deferred {
    struct Deferred *earlier;
    void (*release)(void *);
    void *resource;
} Deferred;

struct GecArena {
    Deferred *deferred;
    Block *first, *current; // blocks after `current` are empty
    size_t total_bytes;
};

GecArena *gec_arena_new(GecError *err)
{
    GecArena *arena = calloc(1, sizeof *arena);
    if (!arena)
        gec_error_set(err, "out of memory");
    return arena;
}

static void free_blocks(GecArena *arena, Block *block)
{
    while (block) {
        Block *next = block->next;
        arena->total_bytes -= block->size_bytes;
        free(block);
        block = next;
    }
}

bool gec_arena_defer(GecArena *arena, void (*release)(void *), void *resource, GecError *err)
{
    Deferred *deferred = GEC_NEW(arena, Deferred, 1, err);
    if (!deferred) {
        release(resource);
        return false;
    }
    *deferred = (Deferred){arena->deferred, release, resource};
    arena->deferred = deferred;
    return true;
}

static void release_deferred(GecArena *arena)
{
    for (; arena->deferred; arena->deferred = arena->deferred->earlier)
        arena->deferred->release(arena->deferred->resource);
}

void gec_arena_free(GecArena *arena)
{
    if (!arena)
        return;
    release_deferred(arena);
    free_blocks(arena, arena->first);
    free(arena);
}

void gec_arena_reset(GecArena *arena)
{
    release_deferred(arena);
    for (Block *block = arena->first; block; block = block->next) {
        ASAN_POISON_MEMORY_REGION(block->bytes, block->used_bytes);
        block->used_bytes = 0;
    }
    arena->current = NULL;
}

size_t gec_arena_bytes(const GecArena *arena)
{
    return arena->total_bytes;
}

static Block *block_with_room(GecArena *arena, size_t size_bytes)
{
    Block *block = arena->current;
    if (block && block->size_bytes - block->used_bytes >= size_bytes)
        return block;

    Block **link = block ? &block->next : &arena->first;
    if (!*link || (*link)->size_bytes < size_bytes) {
        // Spare blocks that no longer fit the pattern of use would otherwise pile up.
        free_blocks(arena, *link);
        size_t step = GEC_MIN(arena->total_bytes + FIRST_BLOCK_BYTES, (size_t)LARGEST_STEP_BYTES);
        size_bytes = GEC_MAX(size_bytes, step);
        if (!(*link = malloc(sizeof(Block) + size_bytes)))
            return NULL;
        **link = (Block){.size_bytes = size_bytes};
        ASAN_POISON_MEMORY_REGION((*link)->bytes, size_bytes);
        arena->total_bytes += size_bytes;
    }
    return arena->current = *link;
}

void *gec_arena_alloc(GecArena *arena, size_t count, size_t item_bytes, GecError *err)
{
    size_t size_bytes;
    Block *block = NULL;
    if (!__builtin_mul_overflow(count, item_bytes, &size_bytes) && size_bytes < SIZE_MAX / 2) {
        size_bytes = (size_bytes + GAP_BYTES + alignof(max_align_t) - 1) & -alignof(max_align_t);
        block = block_with_room(arena, size_bytes);
    }
    if (!block) {
        gec_error_set(err, "out of memory: could not get %.1f MB more", 1e-6 * count * item_bytes);
        return NULL;
    }
    char *memory = block->bytes + block->used_bytes;
    block->used_bytes += size_bytes;
    ASAN_UNPOISON_MEMORY_REGION(memory, count * item_bytes);
    return memset(memory, 0, count * item_bytes);
}

void *gec_arena_copy(GecArena *arena, const void *items, size_t count, size_t item_bytes, GecError *err)
{
    void *copy = gec_arena_alloc(arena, count, item_bytes, err);
    return copy && count ? memcpy(copy, items, count * item_bytes) : copy;
}

char *gec_arena_strndup(GecArena *arena, const char *text, size_t length, GecError *err)
{
    char *copy = GEC_NEW(arena, char, length + 1, err);
    return copy ? memcpy(copy, text, length) : NULL;
}

char *gec_arena_printf(GecArena *arena, GecError *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    size_t size_bytes = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);

    char *text = GEC_NEW(arena, char, size_bytes, err);
    if (text) {
        va_start(args, format);
        vsnprintf(text, size_bytes, format, args);
        va_end(args);
    }
    return text;
}

bool gec_arena_reserve(GecArena *arena, void *items_address, size_t *capacity, size_t count,
                       size_t item_bytes, GecError *err)
{
    if (count <= *capacity)
        return true;
    size_t new_capacity = GEC_MAX(count, 2 * *capacity + 4);
    void *old_items, *items = gec_arena_alloc(arena, new_capacity, item_bytes, err);
    if (!items)
        return false;
    memcpy(&old_items, items_address, sizeof old_items);
    if (*capacity)
        memcpy(items, old_items, *capacity * item_bytes);
    memcpy(items_address, &items, sizeof items);
    *capacity = new_capacity;
    return true;
}

bool gec_text_list_add(GecTextList *list, const char *text, GecArena *arena, GecError *err)
{
    const char **last = text ? GEC_PUSH(arena, list, err) : NULL;
    return last && (*last = text);
}
