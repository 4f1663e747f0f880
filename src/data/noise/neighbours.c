// Two words within two edits share a remnant: what is left after dropping up to two letters from each. So the
// index files every word under all of its remnants.
#include "data/noise/neighbours.h"

#include <assert.h>
#include <string.h>

#include "base/edit_distance.h"

enum {
    MAX_DISTANCE = 2,
    MAX_LETTERS = 24,
    MAX_REMNANTS = 1 + MAX_LETTERS * (MAX_LETTERS + 1) / 2,
    BUCKETS_PER_WORD = 16,
};

static_assert(GEC_MAX_INVENTORY - 1 <= UINT16_MAX, "a bucket holds 16-bit ranks");

struct GecNeighbours {
    GecFrequencyList words;
    size_t n_buckets;
    uint32_t *starts; // [n_buckets + 1], into `ranks`
    uint16_t *ranks;  // ascending in each bucket
};

typedef struct {
    int32_t letters[MAX_LETTERS];
    int count; // 0 if the word is too long
} Spelling;

static Spelling spell(const char *word)
{
    Spelling spelling = {0};
    while (*word && spelling.count < MAX_LETTERS)
        spelling.letters[spelling.count++] = gec_utf8_next(&word);
    return *word ? (Spelling){0} : spelling;
}

static size_t find_buckets(const GecNeighbours *neighbours, const char *word, size_t buckets[MAX_REMNANTS])
{
    Spelling spelling = spell(word);
    size_t n_remnants = 0;
    if (!spelling.count || !gec_has_letter(word))
        return 0;
    for (int first = -1; first < spelling.count; first++) // -1 drops nothing; equal places drop one letter
        for (int second = first; second < (first < 0 ? 0 : spelling.count); second++) {
            uint64_t hash = 0;
            for (int i = 0; i < spelling.count; i++)
                hash = i == first || i == second ? hash : hash * 1000003 + spelling.letters[i];
            buckets[n_remnants++] = gec_random_key(hash, 0) % neighbours->n_buckets;
        }
    return n_remnants;
}

const GecNeighbours *gec_neighbours_index(GecFrequencyList words, GecArena *arena, GecError *err)
{
    size_t n_buckets = BUCKETS_PER_WORD * words.count, buckets[MAX_REMNANTS];
    GecNeighbours *neighbours = GEC_NEW(arena, GecNeighbours, 1, err);
    uint32_t *starts = GEC_NEW(arena, uint32_t, n_buckets + 1, err);
    if (!neighbours || !starts)
        return NULL;
    *neighbours = (GecNeighbours){.words = words, .n_buckets = n_buckets, .starts = starts};
    for (size_t rank = 0; rank < words.count; rank++)
        for (size_t n = find_buckets(neighbours, words.items[rank], buckets); n-- > 0;)
            starts[buckets[n]]++;
    for (size_t i = 0; i < n_buckets; i++)
        starts[i + 1] += starts[i];
    if (!(neighbours->ranks = GEC_NEW(arena, uint16_t, starts[n_buckets], err)))
        return NULL;
    for (size_t rank = words.count; rank-- > 0;) // fills each bucket from its end
        for (size_t n = find_buckets(neighbours, words.items[rank], buckets); n-- > 0;)
            neighbours->ranks[--starts[buckets[n]]] = rank;
    return neighbours;
}

static size_t distance(const Spelling *a, Spelling b)
{
    uint32_t row[MAX_LETTERS + 1];
    return gec_edit_distance(a->letters, a->count, b.letters, b.count, 1, row);
}

// Each is distance * GEC_MAX_INVENTORY + rank, in ascending order.
typedef struct {
    size_t scores[GEC_MAX_NEIGHBOURS + 1], count;
} Shortlist;

static void consider(Shortlist *best, size_t score)
{
    size_t place = best->count;
    while (place > 0 && best->scores[place - 1] >= score)
        place--;
    if (place < best->count && best->scores[place] == score)
        return;
    memmove(best->scores + place + 1, best->scores + place, (best->count - place) * sizeof score);
    best->scores[place] = score;
    best->count = GEC_MIN(best->count + 1, GEC_MAX_NEIGHBOURS);
}

size_t gec_neighbours_find(const GecNeighbours *neighbours, const char *word,
                           const char *found[GEC_MAX_NEIGHBOURS])
{
    Spelling spelling = spell(word);
    Shortlist best = {0};
    size_t buckets[MAX_REMNANTS];
    for (size_t n = 0, n_buckets = find_buckets(neighbours, word, buckets); n < n_buckets; n++)
        for (uint32_t i = neighbours->starts[buckets[n]]; i < neighbours->starts[buckets[n] + 1]; i++) {
            size_t rank = neighbours->ranks[i];
            if (best.count == GEC_MAX_NEIGHBOURS && best.scores[best.count - 1] < GEC_MAX_INVENTORY + rank)
                break; // the rest are rarer, and no nearer
            size_t n_edits = distance(&spelling, spell(neighbours->words.items[rank]));
            if (n_edits > 0 && n_edits <= MAX_DISTANCE)
                consider(&best, n_edits * GEC_MAX_INVENTORY + rank);
        }
    for (size_t i = 0; i < best.count; i++)
        found[i] = neighbours->words.items[best.scores[i] % GEC_MAX_INVENTORY];
    return best.count;
}
