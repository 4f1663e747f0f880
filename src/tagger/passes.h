// Corrects with a tagger: tags each sentence and applies the tags, until that changes nothing.
#pragma once

#include "tagger/tagged.h"
#include "tagger/tagger.h"

enum { GEC_MAX_TAGGER_PASSES = 5 };

typedef struct {
    const GecTagger *tagger;
    GecTape *tape;
    // Each multiplies the log-probability of $KEEP, as Align-and-Predict Decoding does that of a copy.
    const double *const *lambdas; // [n_sentences][n_lambdas]
    int n_lambdas;
} GecTagging;

// Returns [n_sentences, n_lambdas]. Neighbouring λ values with the same result share it. The model reads each
// version of a sentence once, whatever the λ values that lead to it.
const GecTagged **gec_tag_in_passes(const GecTagging *tagging, const GecWords *sentences, size_t n_sentences,
                                    GecArena *arena, GecError *err);
