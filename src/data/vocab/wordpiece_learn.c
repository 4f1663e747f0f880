#include <string.h>

#include "base/tally.h"
#include "base/utf8.h"
#include "data/vocab/bert_words.h"
#include "data/vocab/wordpiece.h"

static const char *const SPECIALS[] = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"};

static bool add_uses(GecTally *tally, const char *start, size_t length, size_t n_uses, GecArena *arena,
                     GecError *err)
{
    const char *text = gec_arena_strndup(arena, start, length, err);
    GecTallied *entry = text ? gec_tally_enter(tally, text, arena, err) : NULL;
    if (entry)
        entry->count += n_uses;
    return entry;
}

static bool rank_words(const char *const *sentences, size_t n_sentences, GecArena *arena, GecTally *words,
                       GecError *err)
{
    for (size_t i = 0; i < n_sentences; i++) {
        GecBertWordReader reader = {.cursor = sentences[i]};
        for (GecBertWord word; gec_bert_word_next(&reader, &word);)
            if (!add_uses(words, word.text, word.length, 1, arena, err))
                return false;
    }
    gec_tally_rank(words);
    return true;
}

static bool rank_characters(const GecTally *words, GecArena *arena, GecTally *characters, GecError *err)
{
    for (size_t i = 0; i < words->entries.count; i++) {
        const char *cursor = words->entries.items[i].text;
        for (const char *start = cursor; gec_utf8_next(&cursor); start = cursor)
            if (!add_uses(characters, start, cursor - start, words->entries.items[i].count, arena, err))
                return false;
    }
    gec_tally_rank(characters);
    return true;
}

static GecVocab *choose_pieces(const GecTally *characters, const GecTally *words, size_t max_size,
                               GecArena *arena, GecError *err)
{
    size_t count = GEC_COUNT(SPECIALS);
    const char **pieces =
        GEC_NEW(arena, const char *, count + 2 * characters->entries.count + words->entries.count, err);
    if (!pieces)
        return NULL;
    memcpy(pieces, SPECIALS, sizeof SPECIALS);
    for (size_t i = 0; i < characters->entries.count; i++) {
        pieces[count++] = characters->entries.items[i].text;
        if (!(pieces[count++] = gec_arena_printf(arena, err, "##%s", characters->entries.items[i].text)))
            return NULL;
    }
    for (size_t i = 0; i < words->entries.count; i++) {
        const char *rest = words->entries.items[i].text;
        gec_utf8_next(&rest);
        if (*rest) // a word of one character is there already
            pieces[count++] = words->entries.items[i].text;
    }
    return gec_wordpiece_from_pieces(pieces, GEC_MIN(count, max_size), false, err);
}

GecVocab *gec_wordpiece_learn(const char *const *sentences, size_t n_sentences, int max_size, GecError *err)
{
    if (max_size <= (int)GEC_COUNT(SPECIALS)) {
        gec_error_set(err, "a BERT vocabulary needs more than its %zu special pieces", GEC_COUNT(SPECIALS));
        return NULL;
    }
    GecArena *arena = gec_arena_new(err);
    GecVocab *wordpiece = NULL;
    GecTally words = {0}, characters = {0};
    if (arena && rank_words(sentences, n_sentences, arena, &words, err) &&
        rank_characters(&words, arena, &characters, err))
        wordpiece = choose_pieces(&characters, &words, max_size, arena, err);
    gec_arena_free(arena);
    return wordpiece;
}
