// Hits, false alarms and misses, and the figures that follow from them.
#pragma once

#include <jansson.h>
#include <stdint.h>

#define GEC_STANDARD_BETA 0.5

typedef struct {
    int64_t tp, fp, fn;
} GecCounts;

static inline GecCounts gec_counts_add(GecCounts a, GecCounts b)
{
    return (GecCounts){a.tp + b.tp, a.fp + b.fp, a.fn + b.fn};
}

// Fractions of 1. As in the official scorers, precision is 1 when nothing was proposed, and recall is 1
// when nothing was to be found.
double gec_precision(GecCounts counts);
double gec_recall(GecCounts counts);
double gec_f_score(GecCounts counts, double beta);

// A new object with tp, fp, fn, precision, recall, f and beta; NULL when out of memory.
json_t *gec_counts_json(GecCounts counts, double beta);
