// What `score` prints. The report is built as JSON, and the text is drawn from that, so they cannot differ.
#pragma once

#include "score/evaluate.h"

typedef struct {
    const GecTestSet *set;
    const GecEvaluation *system, *baseline; // the baseline may be NULL
    const char *title;
    double beta;
    GecResampling resampling;
    int tier; // a GecTypeTier, or -1 for no table
    bool lists_sentences;
    GecWarnings warnings;
} GecScoreReport;

json_t *gec_score_report_json(const GecScoreReport *report, GecArena *arena, GecError *err);
bool gec_score_report_print(const json_t *report, GecError *err);
