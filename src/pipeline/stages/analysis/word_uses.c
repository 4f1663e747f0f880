#include "pipeline/stages/analysis/word_uses.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "text/diff.h"

typedef struct {
    const char *word, *sentence;
    int position;
    size_t order; // in the corpus
} Use;

typedef GEC_LIST(Use) Uses;

static bool add_use(Uses *uses, const char *sentence, GecWords words, size_t position, GecArena *arena,
                    GecError *err)
{
    Use *use = GEC_PUSH(arena, uses, err);
    if (use)
        *use = (Use){words.items[position], sentence, (int)position, uses->count};
    return use;
}

// A label also marks the word after a missing one, which is not itself wrong; the correction tells them
// apart.
static bool add_uses(const GecPair *pair, Uses *right, Uses *wrong, GecArena *arena, GecError *err)
{
    GecWords source, target = {0};
    GecDifferences differences = {0};
    bool ok = gec_words_split(pair->source, arena, &source, err) &&
              (!pair->target || (gec_words_split(pair->target, arena, &target, err) &&
                                 gec_words_differences(source, target, arena, &differences, err)));
    for (size_t i = 0; ok && !pair->target && i < source.count; i++)
        ok = add_use(pair->is_wrong[i] ? wrong : right, pair->source, source, i, arena, err);
    for (size_t d = 0; d < differences.count; d++)
        for (size_t i = differences.items[d].start; ok && i < differences.items[d].end; i++)
            ok = !pair->is_wrong[i] || add_use(wrong, pair->source, source, i, arena, err);
    for (size_t i = 0; ok && i < target.count; i++)
        ok = add_use(right, pair->target, target, i, arena, err);
    return ok;
}

static int by_word(const void *left, const void *right)
{
    const Use *a = left, *b = right;
    int order = strcmp(a->word, b->word);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

// The stretch of `sorted` from `first` on that has one word.
static Uses stretch_at(Uses sorted, size_t first)
{
    size_t end = first;
    while (end < sorted.count && strcmp(sorted.items[end].word, sorted.items[first].word) == 0)
        end++;
    return (Uses){sorted.items + first, end - first, 0};
}

static Uses uses_of(Uses sorted, const char *word)
{
    for (size_t i = 0; i < sorted.count; i++)
        if (strcmp(sorted.items[i].word, word) == 0)
            return stretch_at(sorted, i);
    return (Uses){0};
}

// Fills `chosen`, which has room for eight.
static size_t choose_words(Uses right, Uses wrong, const char **chosen)
{
    static const char *const ENGLISH[GEC_MAX_PLOTTED_WORDS] = {"the", ",", "in",  "to",
                                                               "of",  "a", "for", "is"};
    size_t n_found = 0, counts[GEC_MAX_PLOTTED_WORDS + 1] = {0};
    for (size_t i = 0; i < GEC_MAX_PLOTTED_WORDS; i++)
        n_found += uses_of(wrong, chosen[i] = ENGLISH[i]).count > 0;
    if (n_found == GEC_MAX_PLOTTED_WORDS)
        return n_found;

    const char *words[GEC_MAX_PLOTTED_WORDS + 1];
    n_found = 0;
    for (size_t first = 0, count; first < wrong.count; first += count) {
        count = stretch_at(wrong, first).count;
        if (count <= counts[GEC_MAX_PLOTTED_WORDS - 1] || !uses_of(right, wrong.items[first].word).count)
            continue;
        size_t position = n_found;
        for (; position && counts[position - 1] < count; position--) {
            counts[position] = counts[position - 1];
            words[position] = words[position - 1];
        }
        counts[position] = count;
        words[position] = wrong.items[first].word;
        n_found += n_found < GEC_MAX_PLOTTED_WORDS;
    }
    memcpy(chosen, words, n_found * sizeof *words);
    return n_found;
}

static void draw(Uses pool, size_t count, bool is_wrong, GecRandom *random, GecWordUses *uses)
{
    for (size_t i = 0; i < pool.count && count; i++)
        if (gec_draw_below(random, pool.count - i) < count) {
            count--;
            uses->sentences[uses->count] = pool.items[i].sentence;
            uses->positions[uses->count] = pool.items[i].position;
            uses->word_ids[uses->count] = (int)uses->words.count;
            uses->is_wrong[uses->count++] = is_wrong;
        }
}

bool gec_word_uses_sample(GecPairs pairs, GecUseSampling sampling, GecArena *arena, GecWordUses *uses,
                          GecError *err)
{
    Uses right = {0}, wrong = {0};
    for (size_t i = 0; i < pairs.count; i++)
        if (!add_uses(&pairs.items[i], &right, &wrong, arena, err))
            return false;
    size_t room = 2 * sampling.max_uses * GEC_MAX_PLOTTED_WORDS;
    *uses = (GecWordUses){{GEC_NEW(arena, const char *, GEC_MAX_PLOTTED_WORDS, err), 0},
                          .sentences = GEC_NEW(arena, const char *, room, err),
                          .positions = GEC_NEW(arena, int, room, err),
                          .word_ids = GEC_NEW(arena, int, room, err),
                          .is_wrong = GEC_NEW(arena, int, room, err)};
    if (!uses->words.items || !uses->sentences || !uses->positions || !uses->word_ids || !uses->is_wrong)
        return false;
    if (!right.count || !wrong.count)
        return true;
    qsort(right.items, right.count, sizeof(Use), by_word);
    qsort(wrong.items, wrong.count, sizeof(Use), by_word);

    const char *chosen[GEC_MAX_PLOTTED_WORDS];
    GecWords words =
        sampling.words.count ? sampling.words : (GecWords){chosen, choose_words(right, wrong, chosen)};
    GecRandom random = {.key = sampling.seed};
    for (size_t i = 0; i < words.count; i++) {
        Uses its_right = uses_of(right, words.items[i]), its_wrong = uses_of(wrong, words.items[i]);
        size_t count = GEC_MIN(sampling.max_uses, GEC_MIN(its_right.count, its_wrong.count));
        draw(its_right, count, false, &random, uses);
        draw(its_wrong, count, true, &random, uses);
        if (count)
            uses->words.items[uses->words.count++] = words.items[i];
    }
    return true;
}
