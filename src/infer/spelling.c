#include "infer/spelling.h"

#include <string.h>

#include "text/characters.h"

// A word that only the dictionary has is right about half as often as one that the corrections use.
static const double UNUSED_WORD_SHARE = 0.5;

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

bool gec_add_spellings(const GecCorrector *corrector, GecTokens tokens, const GecCandidates *candidates,
                       GecEdits *edits, GecArena *arena, GecError *err)
{
    for (size_t i = 0, next = 0; candidates->labels && i < tokens.count; i++) {
        while (next < edits->count && edits->items[next].end_token < i)
            next++;
        const char *word = tokens.items[i].text;
        double wrong = 1 - candidates->labels[i * candidates->n_labels + GEC_LABEL_CORRECT];
        if ((next < edits->count && edits->items[next].first_token <= i + 1) || wrong <= GEC_WRONG_ABOVE ||
            !is_unlisted(corrector->speller, word))
            continue;
        const char *spelt = gec_speller_correct(corrector->speller, word, arena, err);
        if (spelt == word)
            continue;
        const GecEdit *added = spelt ? GEC_PUSH(arena, edits, err) : NULL;
        if (!added)
            return false;
        memmove(edits->items + next + 1, edits->items + next,
                (edits->count - next - 1) * sizeof *edits->items);
        edits->items[next] =
            (GecEdit){i,
                      i + 1,
                      spelt,
                      corrector->lexicon ? "R:SPELL" : "R",
                      wrong * (gec_speller_count(corrector->speller, spelt) > 0 ? 1 : UNUSED_WORD_SHARE),
                      .is_spellers = true};
    }
    return true;
}
