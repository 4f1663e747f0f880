// Host memory that is released as a whole. An arena serves one thread at a time.
#pragma once

#include <stddef.h>

#include "base/error.h"

#define GEC_COUNT(array) (sizeof(array) / sizeof *(array))
#define GEC_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GEC_MAX(a, b) ((a) > (b) ? (a) : (b))

typedef struct GecArena GecArena;

GecArena *gec_arena_new(GecError *err);
void gec_arena_free(GecArena *arena);

// Forgets every allocation but keeps the memory, so that a warm loop allocates nothing.
void gec_arena_reset(GecArena *arena);

size_t gec_arena_bytes(const GecArena *arena); // that it has taken from the system

// Has `release` called when the arena is next reset or freed, or at once if this fails.
bool gec_arena_defer(GecArena *arena, void (*release)(void *), void *resource, GecError *err);

// Zeroed, and not NULL for a count of 0.
void *gec_arena_alloc(GecArena *arena, size_t count, size_t item_bytes, GecError *err);
#define GEC_NEW(arena, Type, count, err) ((Type *)gec_arena_alloc(arena, count, sizeof(Type), err))

void *gec_arena_copy(GecArena *arena, const void *items, size_t count, size_t item_bytes, GecError *err);
#define GEC_COPY(arena, items, count, err) gec_arena_copy(arena, items, count, sizeof *(items), err)

char *gec_arena_strndup(GecArena *arena, const char *text, size_t length, GecError *err);
GEC_PRINTF(3) char *gec_arena_printf(GecArena *arena, GecError *err, const char *format, ...);

// A growing array that starts zeroed. GEC_PUSH gives the address of a new, zeroed last item, or NULL.
#define GEC_LIST(Type)                                                                                       \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }
#define GEC_PUSH(arena, list, err)                                                                           \
    (gec_arena_reserve(arena, &(list)->items, &(list)->capacity, (list)->count + 1, sizeof *(list)->items,   \
                       err)                                                                                  \
         ? &(list)->items[(list)->count++]                                                                   \
         : NULL)

// Moves the array whose pointer is at `items_address`, if need be, so that it holds `count` items.
bool gec_arena_reserve(GecArena *arena, void *items_address, size_t *capacity, size_t count,
                       size_t item_bytes, GecError *err);

typedef GEC_LIST(const char *) GecTextList;

// `text` may be the NULL of a failure.
bool gec_text_list_add(GecTextList *list, const char *text, GecArena *arena, GecError *err);
