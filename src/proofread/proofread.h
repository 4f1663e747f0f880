// Proofreads passages of prose, or tokenised lines: corrects their sentences, and places the edits in their
// bytes.
#pragma once

#include "proofread/parse_line.h"

// Serves one text, whose passages it must be given in order.
typedef struct {
    GecCorrectorSettings settings;
    GecLineParser parser;
    const char *const *ignored_types; // as gec_drop_ignored takes them
} GecProofreader;

typedef struct {
    GecTokens tokens; // that the edits index
    GecEdits edits;
    const char *text; // the line with them applied
    double score;     // the mean of its sentences' hypotheses; NaN unless all were decoded
} GecEditedLine;

typedef struct {
    GecEditedLine *items; // best first, each text once
    int count;            // at least 1, and at most the settings' n_best
    bool was_split;       // a sentence was too long, and was corrected in parts
    bool was_abandoned;   // a sentence or a part stayed as it was, since decoding failed
    size_t n_foreign;     // sentences that were left alone, for being in another language
} GecLineResult;

// For tokenised lines. Returns [n_lines, lambdas]. Neighbouring λ values that correct a line alike share its
// `items`, with the first one's scores.
GecLineResult *gec_proofread(GecProofreader *proofreader, const char *const *lines, size_t n_lines,
                             GecArena *arena, GecError *err);

// Likewise. Each result is in the terms of its passage's text.
GecLineResult *gec_proofread_passages(GecProofreader *proofreader, const GecPassage *passages, size_t count,
                                      GecArena *arena, GecError *err);
