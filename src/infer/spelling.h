// A model mends only half of the misspellings that its detector finds, since it must write a rare word from
// strange pieces. A speller proposes words for the others.
#pragma once

#include "infer/corrector.h"

// Whether a word in lower case is not listed. Names are left to the model.
bool gec_has_unlisted_word(const GecSpeller *speller, GecTokens tokens);

// Adds an edit for each such word that the detector finds wrong, and that no edit touches.
bool gec_add_spellings(const GecCorrector *corrector, GecTokens tokens, const GecCandidates *candidates,
                       GecEdits *edits, GecArena *arena, GecError *err);
