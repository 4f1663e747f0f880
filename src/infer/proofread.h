// Lines in, edits to their bytes out.
#pragma once

#include "infer/passages.h"
#include "infer/word_states.h"

// Serves one text, whose lines it must be given in order.
typedef struct {
    GecPassageReader reader;
    GecSearch search; // a floor needs its log-probabilities
    const GecAnnotator *annotator;
    const GecCalibration *calibration; // if set, edits have their features, and their confidence from it
    const GecWordReader *detector;     // for those features, or NULL
    double min_confidence;
    bool hides_categories; // a type is then only its operation
} GecProofreader;

typedef struct {
    GecTokens tokens; // of the line, which the edits count; not their offsets
    GecLineEdits edits;
    const char *text; // the line with them applied
    double score;     // the mean of its sentences' hypotheses; NaN unless all were decoded
} GecEditedLine;

typedef struct {
    GecEditedLine *items; // best first, each text once
    int count;            // at least 1, and at most the search's n_best
    bool was_split;       // a sentence was too long, and was corrected in parts
    bool was_abandoned; // a sentence or a part stayed as it was, for want of a whole and faithful hypothesis
} GecProof;

// Returns [n_lines, search.n_lambdas]. Neighbouring λ values that correct a line alike share its `items`,
// with the first one's scores.
GecProof *gec_proofread(GecProofreader *proofreader, const char *const *lines, size_t n_lines,
                        GecArena *arena, GecError *err);
