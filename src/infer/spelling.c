#include "infer/spelling.h"

#include <math.h>
#include <string.h>

#include "base/name.h"
#include "text/characters.h"

// A word that only the dictionary has is right about half as often as one that the corrections use.
static const double UNUSED_WORD_SHARE = 0.5;

static const double REPLACED_WORD_CHANCE = 0.9; // that a word is wrong, if the model would not keep it

// The web has so many of "seperate" and "occured" that pretrained models take them for words.
static const double SLIP_CHANCE = 0.8;
enum { MIN_SLIP_LETTERS = 5 }; // shorter words are too often abbreviations, or foreign

static bool is_unlisted(const GecSpeller *speller, const char *word)
{
    for (const char *at = word; *at;)
        if (!u_islower(gec_utf8_next(&at)))
            return false;
    return gec_speller_count(speller, word) < 0;
}

bool gec_has_unlisted_word(const GecSpeller *speller, GecTokens tokens)
{
    for (size_t i = 0; speller && i < tokens.count; i++)
        if (is_unlisted(speller, tokens.items[i].text))
            return true;
    return false;
}

// "catched" is rightly made "caught".
static bool is_guess(const GecEdit *edit, const char *word)
{
    for (const char *at = edit->new_words; *at; at += strcspn(at, " "), at += *at == ' ')
        if (gec_spelling_distance(word, gec_name("%.*s", (int)strcspn(at, " "), at).text) <= 2)
            return false;
    return !strstr(edit->type, ":INFL") && !strstr(edit->type, ":ORTH");
}

// `touching` is the first edit that touches the word, or NULL.
static double chance_of_misspelling(const GecCorrector *corrector, const GecCandidates *candidates,
                                    const GecEdit *touching, size_t token, const char *word)
{
    if (!touching)
        return candidates->labels ? 1 - candidates->labels[token * candidates->n_labels + GEC_LABEL_CORRECT]
                                  : 0;
    bool is_replaced = touching->first_token == token && touching->end_token == token + 1;
    return corrector->lexicon && is_replaced && is_guess(touching, word) ? REPLACED_WORD_CHANCE : 0;
}

static bool make_room(GecEdits *edits, size_t at, GecArena *arena, GecError *err)
{
    const GecEdit *added = GEC_PUSH(arena, edits, err);
    if (added)
        memmove(edits->items + at + 1, edits->items + at, (edits->count - at - 1) * sizeof *edits->items);
    return added;
}

bool gec_add_spellings(const GecCorrector *corrector, GecTokens tokens, const GecCandidates *candidates,
                       GecEdits *edits, GecArena *arena, GecError *err)
{
    for (size_t i = 0, next = 0; i < tokens.count; i++) {
        const char *word = tokens.items[i].text;
        if (!is_unlisted(corrector->speller, word))
            continue;
        while (next < edits->count && (edits->items[next].end_token < i || edits->items[next].is_spellers))
            next++;
        next += next + 1 < edits->count && edits->items[next + 1].first_token == i;
        bool is_touched = next < edits->count && edits->items[next].first_token <= i + 1;
        double wrong =
            chance_of_misspelling(corrector, candidates, is_touched ? &edits->items[next] : NULL, i, word);
        bool may_be_slip =
            corrector->lexicon && !is_touched && gec_count_characters(word) >= MIN_SLIP_LETTERS;
        const char *spelt = wrong > GEC_WRONG_ABOVE || may_be_slip
                                ? gec_speller_correct(corrector->speller, word, arena, err)
                                : word;
        if (!spelt)
            return false;
        bool is_used = gec_speller_count(corrector->speller, spelt) > 0;
        if (may_be_slip && is_used && gec_is_slip(word, spelt))
            wrong = fmax(wrong, SLIP_CHANCE);
        if (spelt == word || wrong <= GEC_WRONG_ABOVE)
            continue;
        if (is_touched && (!is_used || gec_spelling_distance(word, spelt) > 1))
            continue; // such a word is a guess too
        if (!is_touched && !make_room(edits, next, arena, err))
            return false;
        edits->items[next] = (GecEdit){i,
                                       i + 1,
                                       spelt,
                                       corrector->lexicon ? "R:SPELL" : "R",
                                       wrong * (is_used ? 1 : UNUSED_WORD_SHARE),
                                       .is_spellers = true};
    }
    return true;
}
