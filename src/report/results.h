// What a run's stages find, as results.json has it. Members are named as their keys; base/record.h says how
// an absent one looks.
#pragma once

#include "base/record.h"
#include "infer/sweep.h"

// What a score was measured on.
typedef struct {
    const char *metric, *split;
    const char *gold, *source, *gold_digest;
    int64_t sentences, gold_bytes;
    GecTextList references; // if there are several
    struct {
        const char *source;
        GecTextList gold;
    } copy;             // within the run's folder, where no file of the user's is the very gold
    const char *system; // "single" or "ensemble"
} GecMethod;

typedef struct {
    double lambda, min_confidence;
    int64_t tp, fp, fn;
    double precision, recall, f, beta;
    double figures[GEC_N_METRICS], deviation; // of a metric that uses references, under its name
    GecInterval interval;
    double false_alarms_per_1000_words;
    int64_t abandoned;
    const char *output; // the corrected file
} GecScore;

typedef struct {
    const char *type;
    GecScore score;
} GecTypeScore;

typedef GEC_LIST(GecTypeScore) GecTypeScores;

typedef struct {
    int64_t parameters, updates, epochs, best_epoch, best_update;
    double dev_loss, dev_f;
    int64_t pairs, skipped_unchanged, skipped_too_long;
    double startup_seconds, waited_seconds; // for pseudo-data
} GecTrainingResult;

typedef struct {
    GecMethod method;
    GecScore score;
    GecTrainingResult training; // of a detector
} GecMeasurement;

typedef struct {
    int64_t pairs, edits, right;
} GecCalibrationResult;

typedef struct {
    GecMethod method;
    GEC_LIST(GecScore) points;          // the curve over λ, without a floor
    double chosen[GEC_N_SETTINGS];      // the settings' λ values
    GecScore *settings[GEC_N_SETTINGS]; // 0.3.0 has none
    const char *warning;
    int64_t changed_by_lambda;
    GecTypeScores types; // at λ = 1
} GecSweepResult;

typedef struct {
    const char *source, *reference, *outputs[GEC_N_SETTINGS];
} GecExampleResult;

typedef GEC_LIST(GecExampleResult) GecExampleResults;

typedef struct {
    GecMethod method;
    const GecScore *settings[GEC_N_SETTINGS];
} GecSetResult;

typedef struct {
    int64_t batch;
    const char *setting;
    double lambda, seconds; // the least of the rounds
    double runner_up;       // the next least
} GecTimingRow;

typedef struct {
    int64_t sentences;
    const char *device;
    int64_t rounds;
    GEC_LIST(GecTimingRow) rows;
} GecTiming;

typedef struct {
    const char *type;
    int64_t edits;
} GecTypeCount;

typedef struct {
    int64_t sentences, changed, words, edits;
    GEC_LIST(GecTypeCount) types;
} GecErrorCounts;

typedef struct {
    int64_t sentences, rules;
    GecErrorCounts noise, real;
    double overlap; // of their shares by type, from 0 to 1
} GecPseudoResult;

typedef struct {
    double x, y;
    int64_t word;
    bool is_wrong;
} GecStatePoint;

// BERT's hidden states, on their first two principal components.
typedef struct {
    double variance_share, same_word, same_correctness;
    GEC_LIST(GecStatePoint) points;
} GecStatePlane;

typedef struct {
    GecTextList words;
    GecStatePlane before, after;
} GecHiddenStates;

typedef struct {
    const char *name;
    GecTypeScores types;
} GecBaseline;

typedef struct {
    const GecBaseline *baseline;
    const GecHiddenStates *hidden_states;
} GecAnalysisResult;

typedef struct {
    const char *path, *target, *role, *format, *split, *digest;
    const char *example, *warning; // for the plan alone, since they quote the corpus; or NULL
    bool used, tokenized_here;
    int64_t sentences, unchanged, dropped_empty, excluded, in_training, held_out;
} GecCorpusListing;

typedef GEC_LIST(GecCorpusListing) GecCorpusListings;

typedef struct {
    const char *name;
    double seconds;
    int64_t updates;
} GecStageTime;

// The whole file. The stages that the report shows more of than their training have a member here.
typedef struct {
    const char *name, *version, *device, *precision;
    double seconds;
    GecCorpusListings corpora;
    GEC_LIST(GecStageTime) stages;
    GecMeasurement *ged;
    const GecPseudoResult *pseudo;
    const GecTrainingResult *pretrain;
    const GecCalibrationResult *calibration;
    GecSweepResult *sweep;
    GecExampleResults examples;
    GEC_LIST(GecSetResult) sets;
    GecMeasurement *test; // the first scored set, at the balance setting
    const GecTiming *timing;
    const GecAnalysisResult *analysis;
    json_t *config;
    const char *weights_digest;
    bool int8;
    GecTextList models;

    json_t *json; // that all this was read from, and points into
} GecResults;

extern const GecField gec_results_fields[], gec_method_fields[], gec_score_fields[], gec_training_fields[],
    gec_measurement_fields[], gec_calibration_fields[], gec_sweep_fields[], gec_pseudo_fields[],
    gec_baseline_fields[], gec_analysis_fields[], gec_listing_fields[];

// The members of GecResults that two stages give.
extern const GecField gec_results_of_sweep[], gec_results_of_eval[];

// Takes over `json`, which may be the NULL of a failure. Release results->json even after a failure.
bool gec_results_parse(json_t *json, GecArena *arena, GecResults *results, GecError *err);
// Likewise from a run's results.json, given that file or its folder.
bool gec_results_read(const char *path, GecArena *arena, GecResults *results, GecError *err);

GecTrainingResult gec_training_of(const GecResults *results, const char *stage); // all absent if it has none

// With every field absent.
GecMethod gec_no_method(void);
GecScore gec_no_score(void);

GecScore gec_score_of_counts(GecCounts counts); // at F0.5
double gec_headline_of(const GecScore *score);  // F, or the figure of a metric that uses references; or NaN

// Fills the metric, the number of sentences, the points, the settings and the warning.
bool gec_sweep_result_fill(GecSweepResult *result, const GecSweep *sweep, GecArena *arena, GecError *err);
