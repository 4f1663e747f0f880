// The cheapest alignment of two sentences, with linguistic costs (Felice, Bryant and Briscoe 2016).
#pragma once

#include "score/errant/token.h"

typedef enum { STEP_MATCH, STEP_SUBSTITUTE, STEP_INSERT, STEP_DELETE, STEP_TRANSPOSE } GecStepKind;

// A step starts at these tokens, and ends where the next one starts.
typedef struct {
    GecStepKind kind;
    uint32_t source, corrected;
} GecAlignmentStep;

// `items[count]` marks the end. Matches after the last difference are left out.
typedef struct {
    const GecAlignmentStep *items;
    size_t count;
} GecAlignment;

// Time and memory grow with the product of the sentences' lengths. One must have under 65,536 tokens.
bool gec_errant_align(const GecErrantPair *pair, GecArena *arena, GecAlignment *alignment, GecError *err);
