// ERRANT's comparison of a system's edits with the annotators'.
#pragma once

#include "data/corpus/m2.h"
#include "score/judgement.h"

// What must agree for a hit: span and correction; those and the type; the span; each word covered.
typedef enum { GEC_MATCH_CORRECTION, GEC_MATCH_TYPED, GEC_MATCH_SPAN, GEC_MATCH_TOKEN } GecMatchMode;

// A single edit has at most one word on each side.
typedef enum { GEC_EDITS_ALL, GEC_EDITS_SINGLE, GEC_EDITS_MULTI } GecEditSizes;

typedef struct {
    GecMatchMode mode;
    GecEditSizes sizes;
    GecWords ignored_types;
} GecCompareOptions;

// One judgement for each pair of annotators. They come from `arena`, and point to the blocks' strings.
bool gec_compare_edits(const GecM2Block *hypothesis, const GecM2Block *gold, const GecCompareOptions *options,
                       GecArena *scratch, GecArena *arena, GecJudgements *candidates, GecError *err);

// The candidate that does most for the score, given the counts of the sentences before it.
const GecJudgement *gec_compare_choose(GecJudgements candidates, GecCounts so_far, double beta);
