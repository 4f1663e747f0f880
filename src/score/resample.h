// How far a score would move on another sample of sentences.
#pragma once

#include <stdint.h>

#include "base/error.h"

enum { GEC_MOST_STATISTICS = 10 };

// A score that follows from sums over sentences.
typedef struct {
    int64_t *values; // [n_sentences, width]
    uint32_t n_sentences;
    int width;
    double (*score)(const int64_t *sums, double parameter);
    double parameter;
} GecStatistics;

typedef struct {
    int n_resamples;
    uint64_t seed;
} GecResampling;

typedef struct {
    double low, high;
} GecInterval;

// The middle 95% of the score over samples of the sentences, drawn with replacement. With a `baseline`, it
// is the lead over that system's score on the same samples.
bool gec_bootstrap(const GecStatistics *system, const GecStatistics *baseline, GecResampling resampling,
                   GecInterval *interval, GecError *err);

// Approximate randomisation: the chance of a gap this wide, either way, if the two systems' outputs for a
// sentence were interchangeable.
double gec_paired_p_value(const GecStatistics *a, const GecStatistics *b, GecResampling resampling);
