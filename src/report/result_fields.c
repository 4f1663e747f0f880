// The tables that results.json is written and read by.
#include "report/results.h"

#define POINTS_TO(Type, fields) .parts = (fields), .item_bytes = sizeof(Type)
#define SETTING(Type, member, key, setting, ...)                                                             \
    {                                                                                                        \
        key, offsetof(Type, member[setting]), __VA_ARGS__                                                    \
    }
#define EACH_SETTING(Type, member, ...)                                                                      \
    SETTING(Type, member, "plain", GEC_PLAIN, __VA_ARGS__),                                                  \
        SETTING(Type, member, "precision", GEC_PRECISION, __VA_ARGS__),                                      \
        SETTING(Type, member, "balance", GEC_BALANCE, __VA_ARGS__),                                          \
        SETTING(Type, member, "recall", GEC_RECALL, __VA_ARGS__)
#define FIGURE(name, metric, help)                                                                           \
    {name, offsetof(GecScore, figures[metric##_index]), .kind = GEC_FIELD_REAL},
#define TYPE_SCORES                                                                                          \
    .parts = &(const GecField){GEC_FIELD(GecTypeScore, score, OBJECT), gec_score_fields},                    \
    .item_bytes = sizeof(GecTypeScore)

// clang-format off
static const GecField COPY[] = {
    {"source", offsetof(GecMethod, copy.source), .kind = GEC_FIELD_TEXT},
    {"gold", offsetof(GecMethod, copy.gold), GEC_FIELD_LIST, GEC_TEXTS, .is_optional = true},
    {0},
};

const GecField gec_method_fields[] = {
    {GEC_FIELD(GecMethod, metric, TEXT)},
    {GEC_FIELD(GecMethod, split, TEXT)},
    {GEC_FIELD(GecMethod, gold, TEXT)},
    {GEC_FIELD(GecMethod, source, TEXT)},
    {GEC_FIELD(GecMethod, gold_digest, TEXT)},
    {GEC_FIELD(GecMethod, sentences, COUNT)},
    {GEC_FIELD(GecMethod, gold_bytes, COUNT)},
    {GEC_FIELD(GecMethod, references, LIST), GEC_TEXTS, .is_optional = true},
    {"copy", 0, GEC_FIELD_OBJECT, COPY, .is_optional = true},
    {GEC_FIELD(GecMethod, system, TEXT)},
    {0},
};

static const GecField INTERVAL[] = {
    {GEC_FIELD(GecInterval, low, REAL)},
    {GEC_FIELD(GecInterval, high, REAL)},
    {0},
};

const GecField gec_score_fields[] = {
    {GEC_FIELD(GecScore, lambda, REAL)},
    {GEC_FIELD(GecScore, min_confidence, REAL)},
    {GEC_FIELD(GecScore, tp, COUNT)},
    {GEC_FIELD(GecScore, fp, COUNT)},
    {GEC_FIELD(GecScore, fn, COUNT)},
    {GEC_FIELD(GecScore, precision, REAL)},
    {GEC_FIELD(GecScore, recall, REAL)},
    {GEC_FIELD(GecScore, f, REAL)},
    {GEC_FIELD(GecScore, beta, REAL)},
    GEC_REFERENCE_METRICS(FIGURE)
    {GEC_FIELD(GecScore, deviation, REAL)},
    {GEC_FIELD(GecScore, interval, TUPLE), INTERVAL},
    {GEC_FIELD(GecScore, false_alarms_per_1000_words, REAL)},
    {GEC_FIELD(GecScore, abandoned, COUNT)},
    {GEC_FIELD(GecScore, output, TEXT)},
    {0},
};

const GecField gec_training_fields[] = {
    {GEC_FIELD(GecTrainingResult, parameters, COUNT)},
    {GEC_FIELD(GecTrainingResult, updates, COUNT)},
    {GEC_FIELD(GecTrainingResult, epochs, COUNT)},
    {GEC_FIELD(GecTrainingResult, best_epoch, COUNT)},
    {GEC_FIELD(GecTrainingResult, best_update, COUNT)},
    {GEC_FIELD(GecTrainingResult, dev_loss, REAL)},
    {GEC_FIELD(GecTrainingResult, dev_f, REAL)},
    {GEC_FIELD(GecTrainingResult, pairs, COUNT)},
    {GEC_FIELD(GecTrainingResult, skipped_unchanged, COUNT)},
    {GEC_FIELD(GecTrainingResult, skipped_too_long, COUNT)},
    {GEC_FIELD(GecTrainingResult, startup_seconds, REAL)},
    {GEC_FIELD(GecTrainingResult, waited_seconds, REAL)},
    {0},
};

const GecField gec_measurement_fields[] = {
    {GEC_FIELD(GecMeasurement, method, INLINE), gec_method_fields},
    {GEC_FIELD(GecMeasurement, score, INLINE), gec_score_fields},
    {GEC_FIELD(GecMeasurement, training, INLINE), gec_training_fields},
    {0},
};

const GecField gec_calibration_fields[] = {
    {GEC_FIELD(GecCalibrationResult, pairs, COUNT)},
    {GEC_FIELD(GecCalibrationResult, edits, COUNT)},
    {GEC_FIELD(GecCalibrationResult, right, COUNT)},
    {0},
};

static const GecField CHOSEN[] = {
    EACH_SETTING(GecSweepResult, chosen, .kind = GEC_FIELD_REAL),
    {0},
};

static const GecField SWEPT[] = {
    EACH_SETTING(GecSweepResult, settings, GEC_FIELD_POINTER, POINTS_TO(GecScore, gec_score_fields)),
    {0},
};

const GecField gec_sweep_fields[] = {
    {GEC_FIELD(GecSweepResult, method, INLINE), gec_method_fields},
    {GEC_FIELD(GecSweepResult, points, LIST), GEC_ITEMS(GecScore, gec_score_fields)},
    {"chosen", 0, GEC_FIELD_OBJECT, .parts = CHOSEN},
    {"settings", 0, GEC_FIELD_OBJECT, SWEPT, .is_optional = true},
    {GEC_FIELD(GecSweepResult, warning, TEXT)},
    {GEC_FIELD(GecSweepResult, changed_by_lambda, COUNT)},
    {GEC_FIELD(GecSweepResult, types, MAP), TYPE_SCORES, .is_optional = true},
    {0},
};

static const GecField EXAMPLE[] = {
    {GEC_FIELD(GecExampleResult, source, TEXT)},
    {GEC_FIELD(GecExampleResult, reference, TEXT)},
    EACH_SETTING(GecExampleResult, outputs, .kind = GEC_FIELD_TEXT),
    {0},
};

static const GecField SET[] = {
    {GEC_FIELD(GecSetResult, method, INLINE), gec_method_fields},
    EACH_SETTING(GecSetResult, settings, GEC_FIELD_POINTER, POINTS_TO(GecScore, gec_score_fields)),
    {0},
};

static const GecField TIMING_ROW[] = {
    {GEC_FIELD(GecTimingRow, batch, COUNT)},
    {GEC_FIELD(GecTimingRow, setting, TEXT)},
    {GEC_FIELD(GecTimingRow, lambda, REAL)},
    {GEC_FIELD(GecTimingRow, seconds, REAL)},
{GEC_FIELD(GecTimingRow, runner_up, REAL)},
    {0},
};

static const GecField TIMING[] = {
    {GEC_FIELD(GecTiming, sentences, COUNT)},
    {GEC_FIELD(GecTiming, device, TEXT)},
{GEC_FIELD(GecTiming, rounds, COUNT)},
    {GEC_FIELD(GecTiming, rows, LIST), GEC_ITEMS(GecTimingRow, TIMING_ROW)},
    {0},
};

static const GecField ERROR_COUNTS[] = {
    {GEC_FIELD(GecErrorCounts, sentences, COUNT)},
    {GEC_FIELD(GecErrorCounts, changed, COUNT)},
    {GEC_FIELD(GecErrorCounts, words, COUNT)},
    {GEC_FIELD(GecErrorCounts, edits, COUNT)},
    {GEC_FIELD(GecErrorCounts, types, MAP), &(const GecField){GEC_FIELD(GecTypeCount, edits, COUNT)},
     sizeof(GecTypeCount)},
    {0},
};

const GecField gec_pseudo_fields[] = {
    {GEC_FIELD(GecPseudoResult, sentences, COUNT)},
    {GEC_FIELD(GecPseudoResult, rules, COUNT)},
    {GEC_FIELD(GecPseudoResult, noise, OBJECT), ERROR_COUNTS},
    {GEC_FIELD(GecPseudoResult, real, OBJECT), ERROR_COUNTS},
    {GEC_FIELD(GecPseudoResult, overlap, REAL)},
    {0},
};

static const GecField STATE_POINT[] = {
    {GEC_FIELD(GecStatePoint, x, REAL)},
    {GEC_FIELD(GecStatePoint, y, REAL)},
    {GEC_FIELD(GecStatePoint, word, COUNT)},
    {GEC_FIELD(GecStatePoint, is_wrong, BOOL)},
    {0},
};

static const GecField STATE_PLANE[] = {
    {GEC_FIELD(GecStatePlane, variance_share, REAL)},
    {GEC_FIELD(GecStatePlane, same_word, REAL)},
    {GEC_FIELD(GecStatePlane, same_correctness, REAL)},
    {GEC_FIELD(GecStatePlane, points, LIST), &(const GecField){.kind = GEC_FIELD_TUPLE, STATE_POINT},
     sizeof(GecStatePoint)},
    {0},
};

static const GecField HIDDEN_STATES[] = {
    {GEC_FIELD(GecHiddenStates, words, LIST), GEC_TEXTS},
    {GEC_FIELD(GecHiddenStates, before, OBJECT), STATE_PLANE},
    {GEC_FIELD(GecHiddenStates, after, OBJECT), STATE_PLANE},
    {0},
};

const GecField gec_baseline_fields[] = {
    {GEC_FIELD(GecBaseline, name, TEXT)},
    {GEC_FIELD(GecBaseline, types, MAP), TYPE_SCORES},
    {0},
};

const GecField gec_analysis_fields[] = {
    {GEC_FIELD(GecAnalysisResult, baseline, POINTER), POINTS_TO(GecBaseline, gec_baseline_fields)},
    {GEC_FIELD(GecAnalysisResult, hidden_states, POINTER), POINTS_TO(GecHiddenStates, HIDDEN_STATES)},
    {0},
};

const GecField gec_listing_fields[] = {
    {GEC_FIELD(GecCorpusListing, path, TEXT)},
    {GEC_FIELD(GecCorpusListing, target, TEXT)},
    {GEC_FIELD(GecCorpusListing, role, TEXT)},
    {GEC_FIELD(GecCorpusListing, format, TEXT)},
    {GEC_FIELD(GecCorpusListing, split, TEXT)},
    {GEC_FIELD(GecCorpusListing, digest, TEXT)},
    {GEC_FIELD(GecCorpusListing, used, BOOL)},
    {GEC_FIELD(GecCorpusListing, tokenized_here, BOOL)},
    {GEC_FIELD(GecCorpusListing, sentences, COUNT)},
    {GEC_FIELD(GecCorpusListing, unchanged, COUNT)},
    {GEC_FIELD(GecCorpusListing, dropped_empty, COUNT)},
    {GEC_FIELD(GecCorpusListing, excluded, COUNT)},
    {GEC_FIELD(GecCorpusListing, in_training, COUNT)},
    {GEC_FIELD(GecCorpusListing, held_out, COUNT)},
    {0},
};

static const GecField STAGE_TIME[] = {
    {GEC_FIELD(GecStageTime, name, TEXT)},
    {GEC_FIELD(GecStageTime, seconds, REAL)},
    {GEC_FIELD(GecStageTime, updates, COUNT)},
    {0},
};

const GecField gec_results_of_sweep[] = {
    {GEC_FIELD(GecResults, sweep, POINTER), POINTS_TO(GecSweepResult, gec_sweep_fields)},
    {GEC_FIELD(GecResults, examples, LIST), GEC_ITEMS(GecExampleResult, EXAMPLE), .is_optional = true},
    {0},
};

const GecField gec_results_of_eval[] = {
    {GEC_FIELD(GecResults, sets, LIST), GEC_ITEMS(GecSetResult, SET), .is_optional = true},
    {GEC_FIELD(GecResults, test, POINTER), POINTS_TO(GecMeasurement, gec_measurement_fields)},
    {GEC_FIELD(GecResults, timing, POINTER), POINTS_TO(GecTiming, TIMING)},
    {0},
};

const GecField gec_results_fields[] = {
    {GEC_FIELD(GecResults, name, TEXT)},
    {GEC_FIELD(GecResults, version, TEXT)},
    {GEC_FIELD(GecResults, device, TEXT)},
    {GEC_FIELD(GecResults, precision, TEXT)},
    {GEC_FIELD(GecResults, seconds, REAL)},
    {GEC_FIELD(GecResults, corpora, LIST), GEC_ITEMS(GecCorpusListing, gec_listing_fields),
     .is_optional = true},
    {GEC_FIELD(GecResults, stages, LIST), GEC_ITEMS(GecStageTime, STAGE_TIME), .is_optional = true},
    {GEC_FIELD(GecResults, ged, POINTER), POINTS_TO(GecMeasurement, gec_measurement_fields)},
    {GEC_FIELD(GecResults, pseudo, POINTER), POINTS_TO(GecPseudoResult, gec_pseudo_fields)},
    {GEC_FIELD(GecResults, pretrain, POINTER), POINTS_TO(GecTrainingResult, gec_training_fields)},
    {GEC_FIELD(GecResults, calibration, POINTER), POINTS_TO(GecCalibrationResult, gec_calibration_fields)},
    {.kind = GEC_FIELD_INLINE, gec_results_of_sweep},
    {.kind = GEC_FIELD_INLINE, gec_results_of_eval},
    {GEC_FIELD(GecResults, analysis, POINTER), POINTS_TO(GecAnalysisResult, gec_analysis_fields)},
    {GEC_FIELD(GecResults, config, JSON)},
    {GEC_FIELD(GecResults, weights_digest, TEXT)},
    {GEC_FIELD(GecResults, int8, BOOL)},
    {GEC_FIELD(GecResults, models, LIST), GEC_TEXTS, .is_optional = true},
    {0},
};

// clang-format on
