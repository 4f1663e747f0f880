// A correction as edits to the bytes of its line, so that all else in the line is kept.
#pragma once

#include "infer/correct.h"
#include "score/errant/annotator.h"

typedef struct {
    size_t first_token, end_token; // of the line
    const char *new_words;         // with single spaces between them
    const char *type;
    // The model's probability of the new words and of the start of the next, or on to where a deletion
    // shows; or what a calibration makes of that. NaN if the correction has no log-probabilities.
    double confidence;
    const double *features; // [GEC_N_FEATURES], once the edit is described for a calibration
    // The bytes [start, end) of the line give way to `replacement`: the new words, and any space they need.
    size_t start, end;
    const char *replacement;
} GecLineEdit;

typedef GEC_LIST(GecLineEdit) GecLineEdits; // left to right, never overlapping

// Appends the edits, not yet placed in bytes, of the sentence that is `count` of the line's tokens from
// `first`.
bool gec_edits_add(GecLineEdits *edits, const GecToken *tokens, size_t first, size_t count,
                   const GecCorrection *correction, const GecAnnotator *annotator, GecArena *arena,
                   GecError *err);

// Edits that touch stand or fall together, so they share their lowest confidence. Those to the halves of one
// written word, as "wo|n't", become one.
bool gec_edits_tie(GecLineEdits *edits, const GecToken *tokens, GecArena *arena, GecError *err);

char *gec_edits_apply(GecLineEdits edits, const char *line, GecArena *arena, GecError *err);
