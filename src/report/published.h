// The public benchmarks, and the figures that the two papers give for them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "infer/policy.h"

typedef enum {
    GEC_BEA_TEST,
    GEC_CONLL_2014,
    GEC_FCE_TEST,
    GEC_JFLEG_TEST,
    GEC_NLPCC_2018,
    GEC_BEA_DEV,
} GecBenchmarkId;

enum { GEC_N_PUBLISHED_SETS = GEC_BEA_DEV };

typedef struct {
    const char *name, *split, *metric;
    const char *file; // how the name of its gold file starts
    size_t n_sentences;
    const char *digest; // how the official files' gold_digest starts, or NULL
    size_t size_bytes;  // of the official file, where only that is known
} GecBenchmark;

extern const GecBenchmark gec_benchmarks[];

// The benchmark that a gold file of this name and size is, or NULL.
const GecBenchmark *gec_benchmark_find(const char *path, size_t n_sentences);

// The public name of a training corpus, or else its file's name.
const char *gec_corpus_short_name(const char *path);

typedef enum { GEC_KANEKO, GEC_SUN_WANG, GEC_N_PAPERS } GecPaper;

#define GEC_PAPER_CHOICES "kaneko|sun" // in that order
extern const char *const gec_paper_names[GEC_N_PAPERS];

// In percent. GLEU stands in `f`, which is 0 where there is no figure.
typedef struct {
    double precision, recall, f;
} GecPublishedScore;

typedef struct {
    GecPaper paper;
    GecSetting setting;
    const char *config; // configs/NAME.ini is our form of it
    const char *data;
    int n_runs; // that the figures are the mean of
    bool is_ensemble;
    double lambda;
    GecPublishedScore scores[GEC_N_PUBLISHED_SETS];
} GecPublishedRow;

// Ends with a zeroed row. The rows of one config stand together.
extern const GecPublishedRow gec_published_rows[];
