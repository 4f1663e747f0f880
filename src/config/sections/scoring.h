// The settings of [calibration], [sweep], [eval] and [analysis].
#pragma once

#include "base/option.h"
#include "infer/sweep.h"

typedef struct {
    bool enabled, first_corpus_only, speller;
    double share;
    int max_sentences;
} GecCalibrationSection;

typedef struct {
    bool enabled;
    int metric; // among gec_metrics
    GecLambdaGrid grid;
} GecSweepSection;

typedef struct {
    bool enabled;
    GecCorpusName test; // may have no path
    int metric;         // among gec_metrics
    GecCorpusNames sets[GEC_N_METRICS], unscored;
    int timed_sentences;
} GecEvalSection;

typedef struct {
    bool enabled;
    const char *words; // or NULL
    int max_uses;
    GecCorpusName baseline; // may have no path
} GecAnalysisSection;
