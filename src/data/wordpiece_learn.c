#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "data/bert_words.h"
#include "data/wordpiece.h"

static const char *const SPECIALS[] = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"};

typedef struct {
    const char *text;
    size_t n_uses;
} Tally;

typedef GEC_LIST(Tally) Tallies;

static bool add_tally(Tallies *tallies, const char *text, size_t length, size_t n_uses, GecArena *arena,
                      GecError *err)
{
    Tally *tally = GEC_PUSH(arena, tallies, err);
    if (tally)
        *tally = (Tally){gec_arena_strndup(arena, text, length, err), n_uses};
    return tally && tally->text;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(((const Tally *)a)->text, ((const Tally *)b)->text);
}

static int by_falling_use(const void *a, const void *b)
{
    size_t n_a = ((const Tally *)a)->n_uses, n_b = ((const Tally *)b)->n_uses;
    return n_a == n_b ? by_text(a, b) : n_a > n_b ? -1 : 1;
}

// Merges equal texts, and puts the most used first.
static void rank(Tallies *tallies)
{
    if (!tallies->count)
        return;
    Tally *items = tallies->items;
    qsort(items, tallies->count, sizeof *items, by_text);
    size_t last = 0;
    for (size_t i = 1; i < tallies->count; i++) {
        if (by_text(&items[last], &items[i]) == 0)
            items[last].n_uses += items[i].n_uses;
        else
            items[++last] = items[i];
    }
    tallies->count = last + 1;
    qsort(items, tallies->count, sizeof *items, by_falling_use);
}

static bool rank_words(const char *const *sentences, size_t n_sentences, GecArena *arena, Tallies *words,
                       GecError *err)
{
    for (size_t i = 0; i < n_sentences; i++) {
        GecBertWordReader reader = {.cursor = sentences[i]};
        for (GecBertWord word; gec_bert_word_next(&reader, &word);)
            if (!add_tally(words, word.text, word.length, 1, arena, err))
                return false;
    }
    rank(words);
    return true;
}

static bool rank_characters(const Tallies *words, GecArena *arena, Tallies *characters, GecError *err)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *cursor = words->items[i].text;
        for (const char *start = cursor; gec_utf8_next(&cursor); start = cursor)
            if (!add_tally(characters, start, cursor - start, words->items[i].n_uses, arena, err))
                return false;
    }
    rank(characters);
    return true;
}

static GecWordPiece *choose_pieces(const Tallies *characters, const Tallies *words, size_t max_size,
                                   GecArena *arena, GecError *err)
{
    size_t count = GEC_COUNT(SPECIALS);
    const char **pieces = GEC_NEW(arena, const char *, count + 2 * characters->count + words->count, err);
    if (!pieces)
        return NULL;
    memcpy(pieces, SPECIALS, sizeof SPECIALS);
    for (size_t i = 0; i < characters->count; i++) {
        pieces[count++] = characters->items[i].text;
        if (!(pieces[count++] = gec_arena_printf(arena, err, "##%s", characters->items[i].text)))
            return NULL;
    }
    for (size_t i = 0; i < words->count; i++) {
        const char *rest = words->items[i].text;
        gec_utf8_next(&rest);
        if (*rest) // a word of one character is there already
            pieces[count++] = words->items[i].text;
    }
    return gec_wordpiece_from_pieces(pieces, GEC_MIN(count, max_size), false, err);
}

GecWordPiece *gec_wordpiece_learn(const char *const *sentences, size_t n_sentences, int max_size,
                                  GecError *err)
{
    if (max_size <= (int)GEC_COUNT(SPECIALS)) {
        gec_error_set(err, "a BERT vocabulary needs more than its %zu special pieces", GEC_COUNT(SPECIALS));
        return NULL;
    }
    GecArena *arena = gec_arena_new(err);
    GecWordPiece *wordpiece = NULL;
    Tallies words = {0}, characters = {0};
    if (arena && rank_words(sentences, n_sentences, arena, &words, err) &&
        rank_characters(&words, arena, &characters, err))
        wordpiece = choose_pieces(&characters, &words, max_size, arena, err);
    gec_arena_free(arena);
    return wordpiece;
}
