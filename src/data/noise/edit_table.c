#include "data/noise/edit_table.h"

#include <string.h>

#include "base/tally.h"

enum { MAX_KEY_WORDS = 3, MIN_SIGHTINGS = 2, MAX_ALIGNED_WORDS = 1024 };

// Ends every sentence here, so that a word added at the end has a word after it too.
static const char END[] = "\n";

typedef struct Rule {
    GecWords written;
    size_t count;
    const struct Rule *next; // for the same correct words
} Rule;

struct GecEditTable {
    GecTally keys;      // correct words, counted in the targets
    const Rule **rules; // of each key
    size_t *n_errors;   // likewise: the sum of its rules' counts
    size_t n_rules;
};

typedef struct {
    char text[256];
} Key;

// False if the words are too long for one.
static bool make_key(Key *key, const char *const *words, size_t n_words)
{
    char *end = key->text;
    for (size_t i = 0; i < n_words; i++) {
        if (strlen(words[i]) + 2 > (size_t)(key->text + sizeof key->text - end))
            return false;
        end = stpcpy(stpcpy(end, i ? " " : ""), words[i]);
    }
    *end = '\0';
    return true;
}

static bool add_end(GecWords *words, GecArena *arena, GecError *err)
{
    const char **items = GEC_NEW(arena, const char *, words->count + 1, err);
    if (!items)
        return false;
    for (size_t i = 0; i < words->count; i++)
        items[i] = words->items[i];
    items[words->count] = END;
    *words = (GecWords){items, words->count + 1};
    return true;
}

static bool split(const char *text, GecArena *arena, GecWords *words, GecError *err)
{
    return gec_words_split(text, arena, words, err) && add_end(words, arena, err);
}

// Cell [i][j] is the edit distance from a[i…] to b[j…].
static uint16_t *measure_distances(GecWords a, GecWords b, GecArena *scratch, GecError *err)
{
    size_t width = b.count + 1;
    uint16_t *cells = GEC_NEW(scratch, uint16_t, (a.count + 1) * width, err);
    for (size_t i = a.count + 1; cells && i-- > 0;)
        for (size_t j = width; j-- > 0;) {
            uint16_t *cell = &cells[i * width + j];
            if (i == a.count || j == b.count)
                *cell = a.count - i + b.count - j;
            else if (*a.items[i] == *b.items[j] && strcmp(a.items[i], b.items[j]) == 0)
                *cell = cell[width + 1];
            else
                *cell = 1 + GEC_MIN(cell[width + 1], GEC_MIN(cell[width], cell[1]));
        }
    return cells;
}

// As "correct<TAB>written". A word that both sentences share follows the two runs.
static bool count_edit(GecTally *edits, GecWords written, GecWords correct, GecArena *arena, GecError *err)
{
    size_t n_shared = correct.count == 0;
    Key from, to;
    if (written.count + correct.count == 0 || correct.count > MAX_KEY_WORDS ||
        !make_key(&from, correct.items, correct.count + n_shared) ||
        !make_key(&to, written.items, written.count + n_shared))
        return true;
    char text[2 * sizeof(Key)];
    stpcpy(stpcpy(stpcpy(text, from.text), "\t"), to.text);
    return gec_tally_count(edits, text, arena, err);
}

// Whatever lies between two matched words is one edit.
static bool count_edits(GecTally *edits, GecPair pair, GecArena *scratch, GecArena *arena, GecError *err)
{
    GecWords a, b;
    if (!split(pair.source, scratch, &a, err) || !split(pair.target, scratch, &b, err))
        return false;
    if (GEC_MAX(a.count, b.count) > MAX_ALIGNED_WORDS)
        return true;
    const uint16_t *cells = measure_distances(a, b, scratch, err);
    size_t width = b.count + 1;
    for (size_t i = 0, j = 0, start_a = 0, start_b = 0; cells && i < a.count && j < b.count;) {
        const uint16_t *cell = &cells[i * width + j];
        if (strcmp(a.items[i], b.items[j]) == 0) {
            if (!count_edit(edits, (GecWords){a.items + start_a, i - start_a},
                            (GecWords){b.items + start_b, j - start_b}, arena, err))
                return false;
            start_a = ++i;
            start_b = ++j;
        } else if (*cell == 1 + cell[width + 1]) {
            i++;
            j++;
        } else if (*cell == 1 + cell[width]) {
            i++;
        } else {
            j++;
        }
    }
    return cells;
}

static bool add_rule(GecEditTable *table, GecTallied edit, GecArena *arena, GecError *err)
{
    char *written = gec_arena_printf(arena, err, "%s", edit.text), *correct = strsep(&written, "\t");
    Rule *rule = correct ? GEC_NEW(arena, Rule, 1, err) : NULL;
    const GecTallied *key = rule ? gec_tally_enter(&table->keys, correct, arena, err) : NULL;
    if (!key || !gec_words_split(written, arena, &rule->written, err)) // which drops END
        return false;
    size_t place = key - table->keys.entries.items;
    rule->count = edit.count;
    rule->next = table->rules[place];
    table->rules[place] = rule;
    table->n_errors[place] += edit.count;
    return true;
}

static bool add_rules(GecEditTable *table, const GecTally *edits, GecArena *arena, GecError *err)
{
    for (size_t i = 0; i < edits->entries.count; i++)
        table->n_rules += edits->entries.items[i].count >= MIN_SIGHTINGS;
    bool ok = (table->rules = GEC_NEW(arena, const Rule *, table->n_rules, err)) &&
              (table->n_errors = GEC_NEW(arena, size_t, table->n_rules, err));
    for (size_t i = 0; ok && i < edits->entries.count; i++)
        ok = edits->entries.items[i].count < MIN_SIGHTINGS ||
             add_rule(table, edits->entries.items[i], arena, err);
    return ok;
}

static GecTallied *find_key(const GecEditTable *table, GecWords words, size_t start, size_t n_words)
{
    Key key;
    return start + n_words <= words.count && make_key(&key, words.items + start, n_words)
               ? gec_tally_find(&table->keys, key.text)
               : NULL;
}

static bool count_keys(GecEditTable *table, const char *target, GecArena *scratch, GecError *err)
{
    GecWords words;
    if (!split(target, scratch, &words, err))
        return false;
    for (size_t start = 0; start < words.count; start++)
        for (size_t n_words = 1; n_words <= MAX_KEY_WORDS; n_words++) {
            GecTallied *key = find_key(table, words, start, n_words);
            if (key)
                key->count++;
        }
    return true;
}

const GecEditTable *gec_edit_table_learn(GecPairs pairs, GecArena *arena, GecError *err)
{
    GecEditTable *table = GEC_NEW(arena, GecEditTable, 1, err);
    GecArena *scratch = gec_arena_new(err), *edits_arena = gec_arena_new(err);
    GecTally edits = {0};
    bool ok = table && scratch && edits_arena;
    for (size_t i = 0; ok && i < pairs.count; i++, gec_arena_reset(scratch))
        ok = strcmp(pairs.items[i].source, pairs.items[i].target) == 0 ||
             count_edits(&edits, pairs.items[i], scratch, edits_arena, err);
    ok = ok && add_rules(table, &edits, arena, err);
    for (size_t i = 0; ok && i < pairs.count; i++, gec_arena_reset(scratch))
        ok = count_keys(table, pairs.items[i].target, scratch, err);
    gec_arena_free(scratch);
    gec_arena_free(edits_arena);
    return ok ? table : NULL;
}

size_t gec_edit_table_size(const GecEditTable *table)
{
    return table->n_rules;
}

// NULL leaves the words as they are.
static const Rule *draw_rule(const GecEditTable *table, const GecTallied *key, double scale,
                             GecRandom *random)
{
    if (!key)
        return NULL;
    size_t place = key - table->keys.entries.items;
    double ticket =
        gec_draw_uniform(random) * GEC_MAX((double)key->count, scale * (double)table->n_errors[place]);
    const Rule *rule = table->rules[place];
    while (rule && (ticket -= scale * (double)rule->count) >= 0)
        rule = rule->next;
    return rule;
}

bool gec_edit_table_apply(const GecEditTable *table, double scale, GecWords *words, GecRandom *random,
                          GecArena *arena, GecError *err)
{
    GecWords clean = *words;
    GEC_LIST(const char *) noisy = {0};
    if (!add_end(&clean, arena, err))
        return false;
    for (size_t start = 0, n_words; start < clean.count; start += n_words) {
        const Rule *rule;
        for (n_words = MAX_KEY_WORDS;; n_words--)
            if ((rule = draw_rule(table, find_key(table, clean, start, n_words), scale, random)) ||
                n_words == 1)
                break;
        GecWords written = rule ? rule->written : (GecWords){&clean.items[start], start < words->count};
        for (size_t i = 0; i < written.count; i++) {
            const char **slot = GEC_PUSH(arena, &noisy, err);
            if (!slot)
                return false;
            *slot = written.items[i];
        }
    }
    *words = (GecWords){noisy.items, noisy.count};
    return true;
}
