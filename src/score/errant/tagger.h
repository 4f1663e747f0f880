// Our stand-in for spaCy: lemmas, tags and the few dependencies that ERRANT's rules ask about, from word
// lists and each word's neighbours.
#pragma once

#include "score/errant/function_words.h"
#include "score/errant/lexicon.h"

bool gec_english_tag(const GecLexicon *lexicon, const GecFunctionWords *function_words,
                     GecErrantTokens tokens, GecArena *arena, GecError *err);
