// The metrics that a system's output is scored by. Each is a file in its own folder, and a row here.
#pragma once

#include "data/corpus/m2.h"
#include "score/judgement.h"

// A row has the name, the metric, and the help for its key in a config's [eval].
// clang-format off
// These count edits sentence by sentence, so a sweep and a validation can use them too.
#define GEC_EDIT_METRICS(X) \
    X("m2", gec_metric_m2, "More sets, each scored with M2") \
    X("errant", gec_metric_errant, "More sets, each scored with ERRANT")
// These compare the text with references, and give one figure.
#define GEC_REFERENCE_METRICS(X) \
    X("gleu", gec_metric_gleu, \
      "Sets scored with GLEU, each SOURCE:REFERENCE; test.ref stands for test.ref0, test.ref1 and so on")
// These score a detector's labels.
#define GEC_LABEL_METRICS(X) \
    X("ged", gec_metric_ged, NULL)
// clang-format on

#define GEC_CORRECTION_METRICS(X) GEC_EDIT_METRICS(X) GEC_REFERENCE_METRICS(X)
#define GEC_METRICS(X) GEC_CORRECTION_METRICS(X) GEC_LABEL_METRICS(X)

// For an option, whose value is then an index into gec_metrics.
#define GEC_METRIC_CHOICE(name, metric, help) "|" name
#define GEC_METRIC_CHOICES (&(GEC_METRICS(GEC_METRIC_CHOICE))[1])
#define GEC_EDIT_METRIC_CHOICES (&(GEC_EDIT_METRICS(GEC_METRIC_CHOICE))[1])

#define GEC_METRIC_INDEX(name, metric, help) metric##_index,
enum { GEC_METRICS(GEC_METRIC_INDEX) GEC_N_METRICS };

typedef struct GecEvaluationJob GecEvaluationJob; // evaluate.h
typedef struct GecSentenceJob GecSentenceJob;     // scorer.h

typedef struct {
    const char *label;    // in a table: "M2"
    const char *title;    // above the figures: "M2 (MaxMatch)"
    bool uses_references; // as text; otherwise it counts hits against gold edits or labels
    bool takes_labels;
    bool extracts_edits; // from the system's text, with our own analysis

    // Fills the job's result from a system's file.
    bool (*evaluate)(const GecEvaluationJob *job, GecError *err);

    // Of an edit metric. The first judges a sentence against each annotator. The second takes the judgement
    // that does most for the score, given the counts of the sentences before it.
    bool (*judge)(const GecSentenceJob *job, GecJudgements *candidates, GecError *err);
    const GecJudgement *(*choose)(GecJudgements candidates, GecCounts so_far, double beta);
} GecMetric;

#define GEC_DECLARE_METRIC(name, metric, help) extern const GecMetric metric;
GEC_METRICS(GEC_DECLARE_METRIC)

extern const GecMetric *const gec_metrics[GEC_N_METRICS];

int gec_metric_index(const GecMetric *metric);
const char *gec_metric_name(const GecMetric *metric);
const GecMetric *gec_metric_named(const char *name); // or NULL
