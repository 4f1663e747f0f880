#include "data/corpus/overlap.h"

#include <stdlib.h>

// Takes a byte, or all three of a curly quote or a long dash.
static unsigned char next_plain_byte(const unsigned char **cursor)
{
    const unsigned char *at = (*cursor)++;
    if (at[0] != 0xE2 || at[1] != 0x80 || at[2] < 0x93 || at[2] > 0x9E)
        return *at;
    *cursor += 2;
    return at[2] < 0x98 ? '-' : at[2] < 0x9C ? '\'' : '"';
}

// FNV-1a. At 64 bits, a chance match between even the largest corpora is less likely than one in a million.
uint64_t gec_fingerprint(GecWords sentence)
{
    uint64_t hash = 0xCBF29CE484222325;
    for (size_t i = 0; i < sentence.count; i++)
        for (const unsigned char *cursor = (const unsigned char *)sentence.items[i]; *cursor;) {
            unsigned char byte = next_plain_byte(&cursor);
            hash = byte > ' ' ? (hash ^ byte) * 0x100000001B3 : hash;
        }
    return hash;
}

static int by_value(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void gec_sentence_set_sort(GecSentenceSet *set)
{
    qsort(set->items, set->count, sizeof *set->items, by_value);
}

static bool make_room(GecSentenceSet *set, size_t n_more, GecArena *arena, GecError *err)
{
    return gec_arena_reserve(arena, &set->items, &set->capacity, set->count + n_more + 1, sizeof *set->items,
                             err);
}

bool gec_sentence_set_add_pairs(GecSentenceSet *set, GecPairs pairs, GecArena *arena, GecError *err)
{
    if (!make_room(set, pairs.count, arena, err))
        return false;
    for (size_t i = 0; i < pairs.count; i++)
        set->items[set->count++] = gec_fingerprint((GecWords){&pairs.items[i].source, 1});
    gec_sentence_set_sort(set);
    return true;
}

bool gec_sentence_set_add_blocks(GecSentenceSet *set, const GecM2 *m2, GecArena *arena, GecError *err)
{
    if (!make_room(set, m2->blocks.count, arena, err))
        return false;
    for (size_t i = 0; i < m2->blocks.count; i++)
        set->items[set->count++] = gec_fingerprint(m2->blocks.items[i].source);
    gec_sentence_set_sort(set);
    return true;
}

bool gec_sentence_set_add_lines(GecSentenceSet *set, GecWords lines, GecArena *arena, GecError *err)
{
    if (!make_room(set, lines.count, arena, err))
        return false;
    for (size_t i = 0; i < lines.count; i++)
        set->items[set->count++] = gec_fingerprint((GecWords){&lines.items[i], 1});
    gec_sentence_set_sort(set);
    return true;
}

bool gec_sentence_set_holds(const GecSentenceSet *set, uint64_t fingerprint)
{
    return set->count && bsearch(&fingerprint, set->items, set->count, sizeof fingerprint, by_value);
}

bool gec_sentence_set_has(const GecSentenceSet *set, GecWords sentence)
{
    return gec_sentence_set_holds(set, gec_fingerprint(sentence));
}
