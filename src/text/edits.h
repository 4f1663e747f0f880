// An edit: some tokens of a line give way to others, and so some of its bytes do. All else is kept.
#pragma once

#include "text/tokens.h"

// What one member of a combination says of an edit.
typedef struct {
    bool is_proposed, is_made; // at any λ that it ran at, and at the one that was asked for
    double probability;
} GecVote;

typedef struct {
    size_t first_token, end_token; // of the line
    const char *new_words;         // with single spaces between them
    const char *type;
    double confidence;      // the corrector's probability of it, or what a calibration makes of that; or NaN
    const double *features; // [GEC_N_FEATURES], once the edit is described for a calibration
    // The bytes [start, end) of the line give way to `replacement`: the new words, and any space they need.
    size_t start, end;
    const char *replacement;
    bool is_spellers;     // rather than the model's
    bool continues;       // the edit before it, as its part beyond a line break
    const GecVote *votes; // [GEC_MAX_COMBINED], of a combination; or NULL
} GecEdit;

typedef GEC_LIST(GecEdit) GecEdits; // left to right, never overlapping

// Edits that touch stand or fall together, so they share their lowest confidence. Those to the halves of one
// written word, as "wo|n't", become one.
bool gec_edits_link_adjacent(GecEdits *edits, const GecToken *tokens, GecArena *arena, GecError *err);

size_t gec_edits_end_of_group(GecEdits edits, size_t first); // of those that touch, from `first` on

char *gec_edits_apply(GecEdits edits, const char *line, GecArena *arena, GecError *err);
