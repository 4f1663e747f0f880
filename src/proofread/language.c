#include "proofread/language.h"

#include <string.h>

#include "base/choice.h"
#include "text/characters.h"

// The commonest words that the other side lacks.
#define ENGLISH_WORDS                                                                                        \
    "the|and|of|to|is|are|were|that|this|it|you|she|they|we|with|for|have|has|had|not|be|been|my|your|his|"  \
    "our|their|there|"                                                                                       \
    "at|by|from|but|or|if|can|would|what|which|when|because|very|n't"
#define FOREIGN_WORDS                                                                                        \
    "el|la|los|las|un|una|es|y|en|de|del|que|por|para|con|muy|mi|se|lo|le|les|une|est|et|je|ne|pas|des|du|"  \
    "dans|pour|qui|nous|vous|"                                                                               \
    "il|non|che|di|per|sono|io|ho|gli|der|das|den|und|ist|ich|nicht|ein|eine|zu|mit|von|sie|het|een|ik|"     \
    "niet|van|um|uma|eu|os|em|"                                                                              \
    "och|att|det|jag|og|er|nie|na|jest|ve|bir"

enum { MIN_WORDS = 3, LAST_LATIN = 0x36F };

typedef struct {
    int n_words, n_english, n_foreign, n_other_script;
    int n_lower_case, n_unknown; // names are in no list, so only the others are looked up
} Tally;

static bool is_word(const char *token)
{
    while (gec_is_letter(gec_first_character(token)) || *token == '\'')
        gec_utf8_next(&token);
    return !*token;
}

static Tally tally_words(const GecLexicon *lexicon, GecTokens sentence)
{
    Tally tally = {0};
    for (const GecToken *token = sentence.items; token < sentence.items + sentence.count; token++) {
        int32_t first = gec_first_character(token->text);
        if (!gec_is_letter(first) || !is_word(token->text))
            continue;
        bool may_be_name = u_isupper(first) && token > sentence.items;
        tally.n_words++;
        tally.n_english += gec_choice_index(ENGLISH_WORDS, token->text) >= 0;
        tally.n_foreign += !may_be_name && gec_choice_index(FOREIGN_WORDS, token->text) >= 0;
        tally.n_other_script += first > LAST_LATIN;
        tally.n_lower_case += !u_isupper(first);
        tally.n_unknown += lexicon && !u_isupper(first) && !gec_lexicon_has_spelling(lexicon, token->text);
    }
    return tally;
}

// A learner's misspellings come among English function words.
static bool is_foreign_to_english(Tally tally)
{
    if (2 * tally.n_other_script > tally.n_words)
        return tally.n_words > 1;
    int lead = tally.n_foreign - tally.n_english;
    bool is_mostly_unknown = tally.n_unknown >= MIN_WORDS && 3 * tally.n_unknown >= 2 * tally.n_lower_case;
    return lead > 0 ? lead + tally.n_unknown >= MIN_WORDS
                    : is_mostly_unknown && tally.n_unknown > 4 * tally.n_english;
}

bool gec_is_foreign(const GecCorrector *corrector, GecTokens sentence)
{
    Tally tally = tally_words(corrector->lexicon, sentence);
    if (corrector->hides_categories) // the user has said that it is for any language
        return false;
    if (corrector->style.by_character) // so each letter is a token
        return tally.n_words >= 4 * MIN_WORDS && !tally.n_other_script;
    if (corrector->style.is_not_english)
        return tally.n_english > 1 + 2 * tally.n_foreign && 4 * tally.n_english >= tally.n_words;
    // A model of the first format does not say, but its other languages kept their clitics.
    return (!corrector->style.keeps_clitics || corrector->style.is_untokenized) &&
           is_foreign_to_english(tally);
}
