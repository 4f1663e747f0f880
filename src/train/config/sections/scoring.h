// The settings of [calibration], [sweep], [eval] and [analysis].
#pragma once

#include "infer/sweep.h"
#include "train/config/sections/fields.h"

typedef enum { CONFIG_METRIC_ERRANT, CONFIG_METRIC_M2 } GecConfigMetric;

typedef struct {
    bool enabled, first_corpus_only;
    double share;
    int max_sentences;
} GecCalibrationSection;

typedef struct {
    bool enabled;
    GecConfigMetric metric;
    GecLambdaGrid grid;
} GecSweepSection;

typedef struct {
    bool enabled;
    GecConfigCorpus test; // may have no path
    GecConfigMetric metric;
    GecConfigCorpora m2, errant, gleu, unscored;
    int timed_sentences;
} GecEvalSection;

typedef struct {
    bool enabled;
    const char *words; // or NULL
    int max_uses;
    GecConfigCorpus baseline; // may have no path
} GecAnalysisSection;
