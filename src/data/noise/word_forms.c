#include "data/noise/word_forms.h"

#include <stdlib.h>
#include <string.h>

#include "base/name.h"
#include "base/tally.h"
#include "text/characters.h"
#include "text/diff.h"

// In characters. Shorter words are left to the edit table.
enum { MIN_STEM = 3, MAX_ENDING = 4 };
enum { MIN_WORDS = 2, MAX_RULES = 200, MAX_WORD_BYTES = 60 };

typedef struct {
    const char *correct, *written; // an ending has a space after it
    size_t n_errors, n_chances;
} Rule;

struct GecWordForms {
    GEC_LIST(Rule) rules;
};

static bool can_change(const char *word)
{
    return strlen(word) <= MAX_WORD_BYTES && gec_count_characters(word) > MIN_STEM &&
           gec_is_letter(gec_first_character(word));
}

// As "correct<TAB>written": another ending, or one letter in place of another. Otherwise empty.
static GecName find_change(const char *correct, const char *written)
{
    size_t n_stem = gec_skip_common_start(&correct, &written);
    if (n_stem >= MIN_STEM &&
        GEC_MAX(gec_count_characters(correct), gec_count_characters(written)) <= MAX_ENDING)
        return gec_name("%s \t%s ", correct, written);
    if (!n_stem || !*correct || !*written)
        return (GecName){0};
    const char *a = correct, *b = written;
    gec_utf8_next(&a);
    gec_utf8_next(&b);
    return strcmp(a, b) == 0
               ? gec_name("%.*s\t%.*s", (int)(a - correct), correct, (int)(b - written), written)
               : (GecName){0};
}

// `seen` has the pairs of words, since a change counts once for each.
static bool count_changes(GecTally *changes, GecTally *seen, GecPair pair, GecArena *scratch, GecArena *arena,
                          GecError *err)
{
    GecWords source, target;
    GecDifferences differences = {0};
    bool ok = gec_words_split(pair.source, scratch, &source, err) &&
              gec_words_split(pair.target, scratch, &target, err) &&
              gec_words_differences(source, target, scratch, &differences, err);
    for (size_t d = 0; ok && d < differences.count; d++) {
        GecDifference at = differences.items[d];
        if (at.end - at.start != at.target_end - at.target_start)
            continue;
        for (size_t i = 0; ok && i < at.end - at.start; i++) {
            const char *correct = target.items[at.target_start + i], *written = source.items[at.start + i];
            if (!can_change(correct) || strlen(written) > MAX_WORD_BYTES)
                continue;
            GecName change = find_change(correct, written), words = gec_name("%s %s", correct, written);
            if (*change.text && !gec_tally_find(seen, words.text))
                ok = gec_tally_count(seen, words.text, arena, err) &&
                     gec_tally_count(changes, change.text, arena, err);
        }
    }
    return ok;
}

// The byte at which the rule's correct letters stand in a word that has a space after it, or else 0.
static size_t find_letters(const Rule *rule, const char *word)
{
    const char *rest = word;
    for (int n = strchr(rule->correct, ' ') ? MIN_STEM : 1; n > 0; n--)
        gec_utf8_next(&rest);
    const char *found = strstr(rest, rule->correct);
    return found ? (size_t)(found - word) : 0;
}

static bool add_rules(GecWordForms *forms, GecTally *changes, GecArena *arena, GecError *err)
{
    gec_tally_rank(changes);
    for (size_t i = 0; i < GEC_MIN(changes->entries.count, MAX_RULES); i++) {
        GecTallied change = changes->entries.items[i];
        if (change.count < MIN_WORDS)
            break;
        char *written = gec_arena_printf(arena, err, "%s", change.text), *correct = strsep(&written, "\t");
        Rule *rule = correct ? GEC_PUSH(arena, &forms->rules, err) : NULL;
        if (!rule)
            return false;
        *rule = (Rule){correct, written, .n_errors = change.count};
    }
    return true;
}

static bool count_chances(GecWordForms *forms, const char *target, GecArena *scratch, GecError *err)
{
    GecWords words;
    if (!gec_words_split(target, scratch, &words, err))
        return false;
    for (size_t i = 0; i < words.count; i++) {
        if (!can_change(words.items[i]))
            continue;
        GecName word = gec_name("%s ", words.items[i]);
        for (size_t r = 0; r < forms->rules.count; r++)
            forms->rules.items[r].n_chances += find_letters(&forms->rules.items[r], word.text) > 0;
    }
    return true;
}

const GecWordForms *gec_word_forms_learn(GecPairs pairs, GecArena *arena, GecError *err)
{
    GecWordForms *forms = GEC_NEW(arena, GecWordForms, 1, err);
    GecArena *scratch = gec_arena_new(err), *changes_arena = gec_arena_new(err);
    GecTally changes = {0}, seen = {0};
    bool ok = forms && scratch && changes_arena;
    for (size_t i = 0; ok && i < pairs.count; i++, gec_arena_reset(scratch))
        ok = count_changes(&changes, &seen, pairs.items[i], scratch, changes_arena, err);
    ok = ok && add_rules(forms, &changes, arena, err);
    for (size_t i = 0; ok && i < pairs.count; i++, gec_arena_reset(scratch))
        ok = count_chances(forms, pairs.items[i].target, scratch, err);
    gec_arena_free(scratch);
    gec_arena_free(changes_arena);
    return ok ? forms : NULL;
}

// NULL leaves the word as it is.
static const Rule *draw_rule(const GecWordForms *forms, double scale, const char *word, GecRandom *random)
{
    double ticket = gec_draw_uniform(random);
    for (size_t r = 0; r < forms->rules.count; r++) {
        const Rule *rule = &forms->rules.items[r];
        if (find_letters(rule, word) &&
            (ticket -= scale * (double)rule->n_errors / (double)rule->n_chances) < 0)
            return rule;
    }
    return NULL;
}

bool gec_word_forms_apply(const GecWordForms *forms, double scale, GecWords words, GecRandom *random,
                          GecArena *arena, GecError *err)
{
    for (size_t i = 0; i < words.count; i++) {
        if (!can_change(words.items[i]))
            continue;
        GecName word = gec_name("%s ", words.items[i]);
        const Rule *rule = draw_rule(forms, scale, word.text, random);
        if (!rule)
            continue;
        size_t at = find_letters(rule, word.text);
        if (!(words.items[i] = gec_arena_printf(arena, err, "%.*s%s%s", (int)at, word.text, rule->written,
                                                word.text + at + strlen(rule->correct))))
            return false;
    }
    return true;
}
