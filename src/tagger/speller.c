#include "tagger/speller.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/edit_distance.h"
#include "base/tally.h"
#include "text/characters.h"
#include "text/letter_case.h"

enum { MIN_LETTERS = 3, MAX_LETTERS = 30, MAX_EDITS = 2, MIN_LONG_LETTERS = 7 };

// In edits. Writers most often move, double or undouble letters, and seldom miss a word's first.
static const float SAME_LETTERS_BONUS = 0.6f, OTHER_START_COST = 0.7f, LOG_COUNT_BONUS = 0.15f;

typedef struct {
    int32_t items[MAX_LETTERS]; // in lower case
    int count;                  // 0 for a word that is too long
    uint32_t kinds;             // a bit for each letter that it has
} Letters;

typedef struct {
    const char *text;
    uint32_t kinds;
    int n_letters;
    float log_count;
} Entry;

struct GecSpeller {
    GEC_LIST(Entry) entries;
    GecTally counts;
    bool has_dictionary;
};

static Letters read_letters(const char *word)
{
    Letters letters = {0};
    while (*word && *word != '\t' && *word != '\n') {
        if (letters.count == MAX_LETTERS)
            return (Letters){0};
        int32_t letter = letters.items[letters.count++] = u_tolower(gec_utf8_next(&word));
        letters.kinds |= 1u << letter % 32;
    }
    return letters;
}

const GecSpeller *gec_speller_new(const char *list, GecArena *arena, GecError *err)
{
    GecSpeller *speller = GEC_NEW(arena, GecSpeller, 1, err);
    size_t n_lines = 0;
    for (const char *end = list; (end = strchr(end, '\n')); end++)
        n_lines++;
    if (!speller || !gec_tally_reserve(&speller->counts, n_lines, arena, err) ||
        !gec_arena_reserve(arena, &speller->entries.items, &speller->entries.capacity, n_lines, sizeof(Entry),
                           err))
        return NULL;
    for (const char *line = list, *end; (end = strchr(line, '\n')); line = end + 1) {
        const char *tab = memchr(line, '\t', end - line);
        Letters letters = read_letters(line);
        if (!tab || !letters.count)
            continue;
        Entry *entry = GEC_PUSH(arena, &speller->entries, err);
        char word[4 * MAX_LETTERS + 1] = {0};
        memcpy(word, line, tab - line);
        GecTallied *tallied = entry ? gec_tally_enter(&speller->counts, word, arena, err) : NULL;
        if (!tallied)
            return NULL;
        tallied->count = strtoul(tab + 1, NULL, 10);
        speller->has_dictionary |= !tallied->count;
        *entry = (Entry){tallied->text, letters.kinds, letters.count, log1pf((float)tallied->count)};
    }
    return speller;
}

long gec_speller_count(const GecSpeller *speller, const char *word)
{
    const GecTallied *tallied = gec_tally_find(&speller->counts, word);
    return tallied ? (long)tallied->count : -1;
}

static bool differ_by_swap(const Letters *a, const Letters *b)
{
    int at = 0;
    while (at < a->count && a->items[at] == b->items[at])
        at++;
    return a->count == b->count && at + 1 < a->count && a->items[at] == b->items[at + 1] &&
           a->items[at + 1] == b->items[at] &&
           memcmp(a->items + at + 2, b->items + at + 2, (a->count - at - 2) * sizeof *a->items) == 0;
}

static uint32_t count_edits(const Letters *a, const Letters *b)
{
    uint32_t row[MAX_LETTERS + 1];
    return differ_by_swap(a, b) ? 1 : gec_edit_distance(a->items, a->count, b->items, b->count, 1, row);
}

int gec_spelling_distance(const char *word, const char *other)
{
    Letters a = read_letters(word), b = read_letters(other);
    return (int)count_edits(&a, &b);
}

bool gec_is_slip(const char *word, const char *other)
{
    Letters a = read_letters(word), b = read_letters(other);
    return a.kinds == b.kinds && count_edits(&a, &b) == 1;
}

static Letters without_accents(Letters letters)
{
    for (int i = 0; i < letters.count; i++) {
        int32_t parts[GEC_MAX_DECOMPOSED_CHARS];
        if (gec_decompose(letters.items[i], parts) > 1 && u_getCombiningClass(parts[1])) // unlike Hangul's
            letters.items[i] = parts[0];
    }
    return letters;
}

// Without a dictionary, the word that was meant is often unlisted. The nearest is then another: "boba",
// "bebé".
static bool is_surely_meant(const Letters *word, const Letters *other)
{
    Letters a = without_accents(*word), b = without_accents(*other);
    return count_edits(&a, &b) <= (word->count >= MIN_LONG_LETTERS || word->kinds == other->kinds);
}

static const Entry *find_nearest(const GecSpeller *speller, const Letters *word)
{
    const Entry *best = NULL;
    float least_cost = INFINITY;
    for (size_t i = 0; i < speller->entries.count; i++) {
        const Entry *entry = &speller->entries.items[i];
        if (abs(entry->n_letters - word->count) > MAX_EDITS ||
            __builtin_popcount(entry->kinds & ~word->kinds) > MAX_EDITS ||
            __builtin_popcount(word->kinds & ~entry->kinds) > MAX_EDITS)
            continue;
        Letters other = read_letters(entry->text);
        uint32_t distance = count_edits(word, &other);
        if (distance == 0 && entry->log_count > 0)
            return NULL;
        float cost = (float)distance - LOG_COUNT_BONUS * entry->log_count -
                     (entry->kinds == word->kinds ? SAME_LETTERS_BONUS : 0) +
                     (other.items[0] != word->items[0] ? OTHER_START_COST : 0);
        if (distance > 0 && distance <= MAX_EDITS && cost < least_cost &&
            (speller->has_dictionary || is_surely_meant(word, &other))) {
            least_cost = cost;
            best = entry;
        }
    }
    return best;
}

const char *gec_speller_correct(const GecSpeller *speller, const char *word, GecArena *arena, GecError *err)
{
    Letters letters = read_letters(word);
    const Entry *nearest = letters.count < MIN_LETTERS ? NULL : find_nearest(speller, &letters);
    if (!nearest)
        return word;
    return u_isupper(gec_first_character(word)) ? gec_recase(nearest->text, u_toupper, NULL, arena, err)
                                                : nearest->text;
}
