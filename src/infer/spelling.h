// A seq2seq model must write a rare word from strange pieces. So it leaves many misspellings, and puts any
// word that fits in place of others: "susage" becomes "rice". A speller proposes words for both.
#pragma once

#include "infer/corrector.h"

// Whether a word in lower case is not listed. Names are left to the model.
bool gec_has_unlisted_word(const GecSpeller *speller, GecTokens tokens);

// Adds an edit for each such word that a detector finds wrong, and that no edit of the model touches. With a
// dictionary, a mere slip needs no detector. The speller then also takes the place of an edit that turns just
// that word into nothing like it.
bool gec_add_spellings(const GecCorrector *corrector, GecTokens tokens, const GecCandidates *candidates,
                       GecEdits *edits, GecArena *arena, GecError *err);
