// One system's output file against a test set, by any metric.
#pragma once

#include "score/gleu.h"
#include "score/scorer.h"
#include "score/testset.h"

typedef struct {
    double beta;
    GecCompareOptions compare;
    GecMaxMatchOptions maxmatch;
} GecEvaluationOptions;

typedef struct {
    const char *name;
    double score;             // F, or GLEU
    GecStatistics statistics; // for resampling
    GecWords *hypotheses;     // [sentences]; NULL if the file held edits or labels, scored as they stand
    GecJudgements sentences;  // for all but GLEU
    GecGleu gleu;
    GecScorer *scorer; // owns the sentences' edits
} GecEvaluation;

// Whether or not it succeeds, close the evaluation.
bool gec_evaluate(const GecTestSet *set, const char *path, const GecEvaluationOptions *options,
                  GecWarnings *warnings, GecArena *arena, GecEvaluation *evaluation, GecError *err);
void gec_evaluation_close(GecEvaluation *evaluation);
