#include "data/corpus/resemblance.h"

#include <string.h>
#include <unicode/uchar.h>

#include "base/even_sample.h"

enum {
    MAX_CHARS = 160, // longer texts share many trigrams by chance
    MIN_JUDGED_BYTES = 16,
    N_SAMPLED = 2000,
    MAX_SHIFT = 3,
    SHIFTED_RUN = 3,
    MAX_PREFIX_BYTES = 80,
};
static const double UNRELATED = 0.25, SURELY_ALIKE = 0.7;

// A set of trigrams, hashed.
typedef struct {
    uint64_t bits[64];
} Sketch;

static Sketch sketch_of(const char *text)
{
    Sketch sketch = {0};
    uint32_t last[2] = {0};
    for (int n_chars = 0, n_ends = 0; n_chars < MAX_CHARS && n_ends < 2;) {
        int32_t character = gec_utf8_next(&text);
        if (gec_is_space(character))
            continue;
        uint32_t folded = u_tolower(character);
        uint32_t hash = ((last[0] * 0x9E3779B1u + last[1]) * 0x85EBCA6Bu + folded) * 0xC2B2AE35u;
        sketch.bits[hash >> 26] |= (uint64_t)1 << (hash >> 20 & 63);
        last[0] = last[1];
        last[1] = folded;
        n_chars++;
        n_ends += !character;
    }
    return sketch;
}

double gec_resemblance(const char *a, const char *b)
{
    if (strcmp(a, b) == 0)
        return 1;
    Sketch left = sketch_of(a), right = sketch_of(b);
    int n_common = 0, n_either = 0;
    for (size_t i = 0; i < GEC_COUNT(left.bits); i++) {
        n_common += __builtin_popcountll(left.bits[i] & right.bits[i]);
        n_either += __builtin_popcountll(left.bits[i] | right.bits[i]);
    }
    return 2.0 * n_common / (n_common + n_either);
}

// A word or two may have nothing in common with their correction.
static bool can_be_judged(const char *source, const char *correction)
{
    return correction && !gec_is_blank(source) && !gec_is_blank(correction) &&
           GEC_MAX(strlen(source), strlen(correction)) >= MIN_JUDGED_BYTES;
}

void gec_pair_tally_add(GecPairTally *tally, const char *source, const char *correction)
{
    if (!can_be_judged(source, correction))
        return;
    tally->n_judged++;
    tally->n_unrelated += gec_resemblance(source, correction) < UNRELATED;
}

// The heaviest noise that pseudo-data has leaves fewer than half of its pairs unrelated.
bool gec_are_mostly_unrelated(GecPairTally tally)
{
    return tally.n_unrelated > 1 && 3 * tally.n_unrelated > 2 * tally.n_judged;
}

static const char *correction_of(const GecReference *reference, size_t annotator)
{
    return annotator < reference->corrections.count ? reference->corrections.items[annotator] : NULL;
}

// How many rows further on the source stands that a correction belongs to; 0 if there is no such row.
static int find_shift(GecReferences references, size_t at, size_t annotator)
{
    const char *source = references.items[at].source, *text = correction_of(&references.items[at], annotator);
    if (!can_be_judged(source, text) || gec_resemblance(source, text) >= GEC_ALIKE)
        return 0;
    for (int distance = 1; distance <= MAX_SHIFT; distance++) {
        if (at + distance < references.count &&
            gec_resemblance(references.items[at + distance].source, text) >= SURELY_ALIKE)
            return distance;
        if (at >= (size_t)distance &&
            gec_resemblance(references.items[at - distance].source, text) >= SURELY_ALIKE)
            return -distance;
    }
    return 0;
}

static size_t count_annotators(GecReferences references)
{
    size_t count = 0;
    for (size_t i = 0; i < references.count; i++)
        count = GEC_MAX(count, references.items[i].corrections.count);
    return count;
}

bool gec_check_not_shifted(GecReferences references, const char *name, GecError *err)
{
    for (size_t annotator = 0, n_annotators = count_annotators(references); annotator < n_annotators;
         annotator++) {
        int last_shift = 0;
        for (size_t at = 0, first = 0; at < references.count; at++) {
            int shift = find_shift(references, at, annotator);
            first = shift == last_shift ? first : at;
            if ((last_shift = shift) && at - first + 1 == SHIFTED_RUN)
                return gec_fail(
                    err,
                    "%s:%zu: from here on the corrections do not match their sources: this line's "
                    "belongs to line %zu. Is a line missing, or one too many?",
                    name, references.items[first].line, references.items[first + shift].line);
        }
    }
    return true;
}

bool gec_check_parallel(GecReferences references, const char *name, GecError *err)
{
    if (!gec_check_not_shifted(references, name, err))
        return false;
    for (size_t annotator = 0, n_annotators = count_annotators(references); annotator < n_annotators;
         annotator++) {
        GecPairTally tally = {0};
        size_t first_line = 0;
        for (size_t i = 0; i < references.count; i++) {
            if (gec_is_sampled(i, references.count, N_SAMPLED))
                gec_pair_tally_add(&tally, references.items[i].source,
                                   correction_of(&references.items[i], annotator));
            first_line = first_line || !tally.n_unrelated ? first_line : references.items[i].line;
        }
        if (gec_are_mostly_unrelated(tally))
            return gec_fail(err,
                            "%s:%zu: most lines, such as this one, do not resemble their corrections; do the "
                            "files belong together, in the same order? If so, paste them into one table, and "
                            "give --columns 1,2",
                            name, first_line);
    }
    return true;
}

// With its colon and space; 0 if it has none that its correction lacks.
static int prefix_length(const GecReference *reference)
{
    const char *source = reference->source, *colon = strstr(source, ": "),
               *text = correction_of(reference, 0);
    return text && colon && colon - source < MAX_PREFIX_BYTES &&
                   gec_resemblance(colon + 1, text) > gec_resemblance(source, text)
               ? (int)(colon - source) + 2
               : 0;
}

bool gec_find_task_prefix(GecReferences references, const char *name, GecArena *arena, const char **warning,
                          GecError *err)
{
    const GecReference *first = NULL;
    size_t n_found = 0;
    for (size_t i = 0; i < references.count; i++)
        if (gec_is_sampled(i, references.count, N_SAMPLED) && prefix_length(&references.items[i]) &&
            !n_found++)
            first = &references.items[i];
    return n_found < 2 || 2 * n_found <= GEC_MIN(references.count, (size_t)N_SAMPLED) ||
           (*warning =
                gec_arena_printf(arena, err,
                                 "%s:%zu: most sources start with a prefix, such as '%.*s', that their "
                                 "corrections lack. It counts as an error to delete; remove it from the file",
                                 name, first->line, prefix_length(first), first->source));
}
