// Scores corrected sentences against gold edits. It remembers each sentence it has judged, so a sweep
// pays only for the lines that change.
#pragma once

#include "score/errant/annotator.h"
#include "score/errant/compare.h"
#include "score/m2/maxmatch.h"
#include "score/metric.h"

typedef struct {
    const GecMetric *metric; // one of edits
    GecLanguage language;
    GecCompareOptions compare;          // for ERRANT
    const GecMaxMatchOptions *maxmatch; // for M2; NULL is the standard
} GecScorerOptions;

// One sentence, for a metric to judge.
struct GecSentenceJob {
    const GecScorerOptions *options; // with `maxmatch` set
    const GecAnnotator *annotator;   // if the metric extracts edits
    const GecM2Block *gold;
    GecWords hypothesis;
    GecArena *scratch, *arena; // the judgements come from the second
};

typedef struct GecScorer GecScorer;

// `gold` must outlive the scorer. ERRANT on English fails here if its word lists are missing.
GecScorer *gec_scorer_open(const GecM2 *gold, const GecScorerOptions *options, GecError *err);
void gec_scorer_close(GecScorer *scorer);

// `lines` are tokenised, one for each gold sentence. `beta` only decides between a sentence's annotators:
// published figures use GEC_STANDARD_BETA.
bool gec_scorer_count(GecScorer *scorer, const char *const *lines, size_t n_lines, double beta,
                      GecCounts *counts, GecError *err);

// The same, sentence by sentence. The list comes from `arena`; its edits last as long as the scorer.
bool gec_scorer_judge(GecScorer *scorer, const char *const *lines, size_t n_lines, double beta,
                      GecArena *arena, GecJudgements *sentences, GecError *err);

// Finds before training what would stop the scoring after it: missing word lists, or a sentence that is too
// long.
bool gec_scorer_check_gold(const GecM2 *gold, const GecScorerOptions *options, GecError *err);
