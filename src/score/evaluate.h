// One system's output file against a test set, by any metric.
#pragma once

#include "score/scorer.h"
#include "score/testset.h"

typedef struct {
    double beta;
    GecCompareOptions compare;
    GecMaxMatchOptions maxmatch;
    const char *columns; // if the system's file is a table, as --columns takes them; or NULL
} GecEvaluationOptions;

typedef struct {
    const char *name;
    double score;             // F, or the figure of a metric that uses references
    GecStatistics statistics; // for resampling
    GecWords *hypotheses;     // [sentences]; NULL if the file held edits or labels, scored as they stand
    GecJudgements sentences;  // of a metric that counts hits
    double deviation, *sentence_scores; // of one that uses references
    GecScorer *scorer;                  // owns the sentences' edits
} GecEvaluation;

// Whether or not it succeeds, close the evaluation.
bool gec_evaluate(const GecTestSet *set, const char *path, const GecEvaluationOptions *options,
                  GecWarnings *warnings, GecArena *arena, GecEvaluation *evaluation, GecError *err);
void gec_evaluation_close(GecEvaluation *evaluation);

// What a metric's `evaluate` is given. One that counts hits need only fill result->sentences.
struct GecEvaluationJob {
    const GecTestSet *set;
    const GecEvaluationOptions *options;
    GecInput input; // the system's file
    GecWarnings *warnings;
    GecArena *arena, *scratch;
    GecEvaluation *result;
};

// For metrics. The first two read the input as text, filling result->hypotheses, or as M2.
bool gec_evaluation_read_text(const GecEvaluationJob *job, GecLines *lines, GecError *err);
bool gec_evaluation_read_edits(const GecEvaluationJob *job, GecM2 *m2, GecError *err);
bool gec_evaluation_judge_text(const GecEvaluationJob *job, GecError *err); // with the metric's `judge`
bool gec_check_pairing(const GecM2 *hypothesis, const GecM2 *gold, GecError *err);
