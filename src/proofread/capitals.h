// Letter case: sentences in capitals, titles, and names with a case of their own.
#pragma once

#include "proofread/token_traits.h"
#include "score/errant/lexicon.h"
#include "text/edits.h"

// Sets the tokens' traits. A sentence in capitals gets the texts that it would have in lower case.
bool gec_read_capitals(GecTokens sentence, GecTokenTraits *traits, GecArena *arena, GecError *err);

// Gives an edit's new words the case of their surroundings.
bool gec_follow_capitals(GecTokens tokens, const GecTokenTraits *traits, GecEdit *edit, GecArena *arena,
                         GecError *err);

// Whether the edit takes away an acronym, or changes only a case that the writer chose: of a title, a name,
// or the word after an abbreviation. `lexicon` may be NULL.
bool gec_overrides_case(GecTokens tokens, const GecTokenTraits *traits, const GecLexicon *lexicon,
                        const GecEdit *edit);
