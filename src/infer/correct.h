// Corrects tokenised lines, and loses none of their text.
#pragma once

#include "infer/search.h"

// The model's log-probabilities of a word's first piece, and of all its pieces.
typedef struct {
    float first, whole;
} GecWordLogProbs;

typedef struct {
    const char *text; // words with single spaces between them
    double score;     // as a hypothesis has it, averaged over the line's parts; NaN if none was decoded
    const GecWordLogProbs *words; // one for each word, then one for the end
} GecCorrection;

typedef struct {
    GecCorrection *items; // best first; a line corrected in parts has only one
    int count;            // at least 1
    bool was_split;       // too long for the model, so corrected in parts
    bool was_abandoned;   // the line, or a part, stayed as it was because decoding did not end
} GecCorrections;

// Returns [n_lines, search->n_lambdas]. A blank line's correction is empty.
GecCorrections *gec_correct_lines(GecPredictor *predictor, const GecSearch *search, const char *const *lines,
                                  size_t n_lines, GecArena *arena, GecError *err);
