#include "score/errant/stem.h"

#include <string.h>
#include <unicode/uchar.h>

#include "base/utf8.h"

enum { STOP = 0, AGAIN = 1, INTACT = 2 }; // INTACT rules apply only to a word that is still unchanged

typedef struct {
    const char *ending;
    size_t n_removed;
    const char *appended; // never longer than what is removed
    int flags;
} Rule;

// The first rule that fits applies. Those that remove nothing protect an ending.
// clang-format off
static const Rule rules[] = {
    {"ia", 2, "", STOP | INTACT}, {"a", 1, "", STOP | INTACT},
    {"bb", 1, "", STOP},
    {"ytic", 3, "s", STOP}, {"ic", 2, "", AGAIN}, {"nc", 1, "t", AGAIN},
    {"dd", 1, "", STOP}, {"ied", 3, "y", AGAIN}, {"ceed", 2, "ss", STOP}, {"eed", 1, "", STOP},
    {"ed", 2, "", AGAIN}, {"hood", 4, "", AGAIN},
    {"e", 1, "", AGAIN},
    {"lief", 1, "v", STOP}, {"if", 2, "", AGAIN},
    {"ing", 3, "", AGAIN}, {"iag", 3, "y", STOP}, {"ag", 2, "", AGAIN}, {"gg", 1, "", STOP},
    {"th", 2, "", STOP | INTACT}, {"guish", 5, "ct", STOP}, {"ish", 3, "", AGAIN},
    {"i", 1, "", STOP | INTACT}, {"i", 1, "y", AGAIN},
    {"ij", 1, "d", STOP}, {"fuj", 1, "s", STOP}, {"uj", 1, "d", STOP}, {"oj", 1, "d", STOP},
    {"hej", 1, "r", STOP}, {"verj", 1, "t", STOP}, {"misj", 2, "t", STOP}, {"nj", 1, "d", STOP},
    {"j", 1, "s", STOP},
    {"ifiabl", 6, "", STOP}, {"iabl", 4, "y", STOP}, {"abl", 3, "", AGAIN}, {"ibl", 3, "", STOP},
    {"bil", 2, "l", AGAIN}, {"cl", 1, "", STOP}, {"iful", 4, "y", STOP}, {"ful", 3, "", AGAIN},
    {"ul", 2, "", STOP}, {"ial", 3, "", AGAIN}, {"ual", 3, "", AGAIN}, {"al", 2, "", AGAIN},
    {"ll", 1, "", STOP},
    {"ium", 3, "", STOP}, {"um", 2, "", STOP | INTACT}, {"ism", 3, "", AGAIN}, {"mm", 1, "", STOP},
    {"sion", 4, "j", AGAIN}, {"xion", 4, "ct", STOP}, {"ion", 3, "", AGAIN}, {"ian", 3, "", AGAIN},
    {"an", 2, "", AGAIN}, {"een", 0, "", STOP}, {"en", 2, "", AGAIN}, {"nn", 1, "", STOP},
    {"ship", 4, "", AGAIN}, {"pp", 1, "", STOP},
    {"er", 2, "", AGAIN}, {"ear", 0, "", STOP}, {"ar", 2, "", STOP}, {"or", 2, "", AGAIN},
    {"ur", 2, "", AGAIN}, {"rr", 1, "", STOP}, {"tr", 1, "", AGAIN}, {"ier", 3, "y", AGAIN},
    {"ies", 3, "y", AGAIN}, {"sis", 2, "", STOP}, {"is", 2, "", AGAIN}, {"ness", 4, "", AGAIN},
    {"ss", 0, "", STOP}, {"ous", 3, "", AGAIN}, {"us", 2, "", STOP | INTACT}, {"s", 1, "", AGAIN | INTACT},
    {"s", 0, "", STOP},
    {"plicat", 4, "y", STOP}, {"at", 2, "", AGAIN}, {"ment", 4, "", AGAIN}, {"ent", 3, "", AGAIN},
    {"ant", 3, "", AGAIN}, {"ript", 2, "b", STOP}, {"orpt", 2, "b", STOP}, {"duct", 1, "", STOP},
    {"sumpt", 2, "", STOP}, {"cept", 2, "iv", STOP}, {"olut", 2, "v", STOP}, {"sist", 0, "", STOP},
    {"ist", 3, "", AGAIN}, {"tt", 1, "", STOP},
    {"iqu", 3, "", STOP}, {"ogu", 1, "", STOP},
    {"siv", 3, "j", AGAIN}, {"eiv", 0, "", STOP}, {"iv", 2, "", AGAIN},
    {"bly", 1, "", AGAIN}, {"ily", 3, "y", AGAIN}, {"ply", 0, "", STOP}, {"ly", 2, "", AGAIN},
    {"ogy", 1, "", STOP}, {"phy", 1, "", STOP}, {"omy", 1, "", STOP}, {"opy", 1, "", STOP},
    {"ity", 3, "", AGAIN}, {"ety", 3, "", AGAIN}, {"lty", 2, "", STOP}, {"istry", 5, "", STOP},
    {"ary", 3, "", AGAIN}, {"ory", 3, "", AGAIN}, {"ify", 3, "", STOP}, {"ncy", 2, "t", AGAIN},
    {"acy", 3, "", AGAIN},
    {"iz", 2, "", AGAIN}, {"yz", 1, "s", STOP},
};
// clang-format on

static bool is_vowel(int32_t letter)
{
    return letter > 0 && letter < 0x80 && strchr("aeiouy", letter);
}

// SIZE_MAX if no stem would have a vowel early enough.
static size_t shortest_stem_bytes(const char *word)
{
    const char *cursor = word;
    int32_t first = gec_utf8_next(&cursor), second = gec_utf8_next(&cursor);
    if (is_vowel(first))
        return second ? (size_t)(cursor - word) : SIZE_MAX;
    int32_t third = gec_utf8_next(&cursor);
    return third && (is_vowel(second) || is_vowel(third)) ? (size_t)(cursor - word) : SIZE_MAX;
}

static size_t leading_letter_bytes(const char *word)
{
    for (const char *cursor = word;;) {
        size_t n_bytes = cursor - word;
        if (!u_isalpha(gec_utf8_next(&cursor)))
            return n_bytes;
    }
}

static const Rule *first_rule(const char *stem, size_t length, size_t n_letter_bytes, bool is_intact)
{
    // In a word such as "e-mails", the last of the leading letters must be the word's last letter too.
    if (!n_letter_bytes || stem[GEC_MIN(n_letter_bytes, length) - 1] != stem[length - 1])
        return NULL;
    size_t shortest = shortest_stem_bytes(stem);
    for (const Rule *rule = rules; rule < rules + GEC_COUNT(rules); rule++) {
        size_t n_ending = strlen(rule->ending);
        if (n_ending <= length && strcmp(stem + length - n_ending, rule->ending) == 0 &&
            (is_intact || !(rule->flags & INTACT)) && length - rule->n_removed >= shortest)
            return rule;
    }
    return NULL;
}

char *gec_lancaster_stem(const char *word, GecArena *arena, GecError *err)
{
    size_t length = strlen(word), n_letter_bytes = leading_letter_bytes(word);
    char *stem = gec_arena_strndup(arena, word, length, err);
    if (!stem)
        return NULL;
    for (bool is_intact = true;; is_intact = false) {
        const Rule *rule = first_rule(stem, length, n_letter_bytes, is_intact);
        if (!rule)
            return stem;
        length = stpcpy(stem + length - rule->n_removed, rule->appended) - stem;
        if (!(rule->flags & AGAIN))
            return stem;
    }
}
