// English words of the closed classes, which WordNet leaves out or gives only rare readings of.
#pragma once

#include "score/errant/token.h"

// What else the word may be, for the tagger to decide from its neighbours.
typedef enum {
    ALSO_NOTHING,
    ALSO_AUXILIARY,   // be, have, do
    ALSO_PRONOUN,     // a determiner that can stand alone
    ALSO_CONJUNCTION, // a preposition that can open a clause
    ALSO_PARTICLE,    // a preposition that can belong to a verb
    ALSO_ADVERB,      // an adjective of quantity
    ALSO_INFINITIVE,  // to
    ALSO_POSSESSIVE,  // 's and '
    ALSO_RELATIVE,    // that
    ALSO_VERB,        // like
} GecAmbiguity;

typedef struct {
    uint64_t id, lemma_id;
    GecTag tag;
    GecUpos upos;
    GecDep dep;
    GecAmbiguity ambiguity;
} GecFunctionWord;

typedef struct {
    GecFunctionWord slots[1024];
} GecFunctionWords;

void gec_function_words_init(GecFunctionWords *words); // which starts zeroed
const GecFunctionWord *gec_function_word(const GecFunctionWords *words, uint64_t low_id); // or NULL
