// ERRANT's 25 types of English edit.
#pragma once

#include "score/errant/lexicon.h"
#include "score/errant/typed_edit.h"

// Sets the edit's type, such as "R:VERB:SVA".
bool gec_errant_classify(const GecLexicon *lexicon, const GecErrantPair *pair, GecTypedEdit *typed,
                         GecArena *arena, GecError *err);
