// Finds the sentences of raw text.
#pragma once

#include "text/tokens.h"

// Each is a stretch of the text's tokens, never an empty one, and together they are all of them.
typedef GEC_LIST(GecTokens) GecSentences;

// A corpus of essays is split at a learner's stop before lower case. In any other text, that may be an
// abbreviation's, so it takes more evidence.
typedef enum { GEC_SPLIT_WHERE_SURE, GEC_SPLIT_AT_EVERY_STOP } GecSplitting;

bool gec_sentences_split(const char *text, GecTokens tokens, GecSplitting splitting, GecArena *arena,
                         GecSentences *sentences, GecError *err);
