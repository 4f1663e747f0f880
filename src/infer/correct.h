// Corrects tokenised lines, and loses none of their text.
#pragma once

#include "infer/search.h"

// The model's log-probabilities of a word's first piece, and of all its pieces.
typedef struct {
    float first, whole;
} GecWordLogProbs;

// The words of a part before and after correction.
typedef struct {
    size_t n_source, n_corrected;
} GecPartSize;

typedef struct {
    const char *text; // words with single spaces between them
    size_t n_words;
    double score; // as a hypothesis has it, averaged over the line's parts; NaN unless all were decoded
    const GecWordLogProbs *log_probs; // if the search wants them: [n_words + 1], the last for the end
    const GecPartSize *parts;         // of a line that was too long for the model; else NULL
    size_t n_parts;
} GecCorrection;

typedef struct {
    GecCorrection *items; // best first, each text once; a line corrected in parts has only one
    int count;            // at least 1
    bool was_abandoned;   // the line, or a part, stayed as it was for want of a whole hypothesis
} GecCorrections;

// Returns [n_lines, search->n_lambdas]. A blank line's correction is empty.
GecCorrections *gec_correct_lines(GecPredictor *predictor, const GecSearch *search, const char *const *lines,
                                  size_t n_lines, GecArena *arena, GecError *err);
