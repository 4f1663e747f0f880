// The M2 scorer's MaxMatch (Dahlmeier and Ng 2012): of all ways to describe a correction as edits, the
// one that agrees most with an annotator.
#pragma once

#include "data/corpus/m2.h"
#include "score/judgement.h"

enum { GEC_STANDARD_UNCHANGED_WORDS = 2, GEC_MOST_UNCHANGED_WORDS = 20 };

typedef struct {
    int max_unchanged_words; // within one edit
    bool ignore_whitespace_casing;
} GecMaxMatchOptions;

// One judgement for each annotator. They come from `arena`, and point to the gold block's strings.
bool gec_maxmatch(GecWords hypothesis, const GecM2Block *gold, const GecMaxMatchOptions *options,
                  GecArena *scratch, GecArena *arena, GecJudgements *candidates, GecError *err);

// The candidate that does most for the score, given the counts of the sentences before it.
const GecJudgement *gec_maxmatch_choose(GecJudgements candidates, GecCounts so_far, double beta);
