// A correction as edits to the bytes of its line, so that all else in the line is kept.
#pragma once

#include "infer/correct.h"
#include "score/errant/annotator.h"

typedef struct {
    GecTypedEdit words;
    const char *new_words; // with single spaces between them
    // The bytes [start, end) of the line give way to `replacement`: the new words, and any space they need.
    size_t start, end;
    const char *replacement;
    // The model's probability of the new words and of the piece after them, which is where a deletion
    // shows. NaN if the correction has no log-probabilities.
    double confidence;
} GecLineEdit;

typedef struct {
    GecWords source;
    GEC_LIST(GecLineEdit) edits; // left to right, never overlapping
    const char *text;            // the line with them applied
} GecEditedLine;

// `annotator` must take words as its tokens.
bool gec_line_edit(const char *line, const GecCorrection *correction, const GecAnnotator *annotator,
                   GecArena *arena, GecEditedLine *edited, GecError *err);
