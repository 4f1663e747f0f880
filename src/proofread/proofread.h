// Proofreads lines of text: finds their sentences, corrects those, and places the edits in the lines' bytes.
#pragma once

#include "proofread/parse_line.h"

// Serves one text, whose lines it must be given in order.
typedef struct {
    GecCorrectorSettings settings;
    GecLineParser parser;
} GecProofreader;

typedef struct {
    GecTokens tokens; // that the edits index; their byte offsets still count any carried-over text
    GecEdits edits;
    const char *text; // the line with them applied
    double score;     // the mean of its sentences' hypotheses; NaN unless all were decoded
} GecEditedLine;

typedef struct {
    GecEditedLine *items; // best first, each text once
    int count;            // at least 1, and at most the settings' n_best
    bool was_split;       // a sentence was too long, and was corrected in parts
    bool was_abandoned;   // a sentence or a part stayed as it was, since decoding failed
} GecLineResult;

// Returns [n_lines, lambdas]. Neighbouring λ values that correct a line alike share its `items`,
// with the first one's scores.
GecLineResult *gec_proofread(GecProofreader *proofreader, const char *const *lines, size_t n_lines,
                             GecArena *arena, GecError *err);
