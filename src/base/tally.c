#include "base/tally.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"

static uint32_t *find_slot(const GecTally *tally, const char *text)
{
    uint64_t hash = 0;
    for (const char *byte = text; *byte; byte++)
        hash = hash * 257 + (uint8_t)*byte;
    for (hash = gec_random_key(hash, 0);; hash++) {
        uint32_t *slot = &tally->slots[hash & (tally->n_slots - 1)];
        if (!*slot || strcmp(tally->entries.items[*slot - 1].text, text) == 0)
            return slot;
    }
}

static bool grow(GecTally *tally, GecArena *arena, GecError *err)
{
    tally->n_slots = GEC_MAX(2 * tally->n_slots, 256);
    if (!(tally->slots = GEC_NEW(arena, uint32_t, tally->n_slots, err)))
        return false;
    for (size_t i = 0; i < tally->entries.count; i++)
        *find_slot(tally, tally->entries.items[i].text) = i + 1;
    return true;
}

bool gec_tally_reserve(GecTally *tally, size_t count, GecArena *arena, GecError *err)
{
    for (tally->n_slots = 1; tally->n_slots < count;)
        tally->n_slots *= 2;
    return gec_arena_reserve(arena, &tally->entries.items, &tally->entries.capacity, count,
                             sizeof(GecTallied), err) &&
           grow(tally, arena, err);
}

GecTallied *gec_tally_enter(GecTally *tally, const char *text, GecArena *arena, GecError *err)
{
    if (2 * tally->entries.count >= tally->n_slots && !grow(tally, arena, err))
        return NULL;
    uint32_t *slot = find_slot(tally, text);
    if (*slot)
        return &tally->entries.items[*slot - 1];
    GecTallied *entry = GEC_PUSH(arena, &tally->entries, err);
    if (!entry || !(entry->text = gec_arena_strndup(arena, text, strlen(text), err)))
        return NULL;
    *slot = tally->entries.count;
    return entry;
}

bool gec_tally_count(GecTally *tally, const char *text, GecArena *arena, GecError *err)
{
    GecTallied *entry = gec_tally_enter(tally, text, arena, err);
    if (entry)
        entry->count++;
    return entry;
}

GecTallied *gec_tally_find(const GecTally *tally, const char *text)
{
    uint32_t place = tally->n_slots ? *find_slot(tally, text) : 0;
    return place ? &tally->entries.items[place - 1] : NULL;
}

static int by_falling_count(const void *first, const void *second)
{
    const GecTallied *a = first, *b = second;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->text, b->text);
}

void gec_tally_rank(GecTally *tally)
{
    if (tally->entries.count)
        qsort(tally->entries.items, tally->entries.count, sizeof(GecTallied), by_falling_count);
    tally->n_slots = 0;
}
