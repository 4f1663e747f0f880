#include "config/sections/scoring.h"
#include "config/sections/rows.h"

#define GRID(key, field) .name = #key, .offset = offsetof(GecSweepSection, grid.field)

#define SETS_OF_METRIC(name, metric, help)                                                                   \
    {name, offsetof(GecEvalSection, sets[metric##_index]), OPTION_CORPORA, NULL, help, .if_unset = "none"},

// clang-format off
static const GecOption CALIBRATION[] = {
    {ENABLED(GecCalibrationSection)},
    {KEY(GecCalibrationSection, share), OPTION_REAL, "0.1",
     "Share of data.train that is held out of all training", .max = 0.5, .excludes_min = true},
    {KEY(GecCalibrationSection, max_sentences), OPTION_INT, "3000", "Most sentences to hold out", .min = 1},
    {KEY(GecCalibrationSection, first_corpus_only), OPTION_BOOL, "false",
     "Take the share from the first corpus of data.train alone"},
    {KEY(GecCalibrationSection, speller), OPTION_BOOL, "true",
     "Proposes listed words for the misspellings that a seq2seq model leaves or guesses at"},
};

static const GecOption SWEEP[] = {
    {ENABLED(GecSweepSection)},
    {KEY(GecSweepSection, metric), OPTION_CHOICE, "errant", "Scores the sweep and the validations", .value = GEC_EDIT_METRIC_CHOICES},
    {GRID(min_lambda, first), OPTION_REAL, "0.1", "The lowest lambda to try; 1 is always tried", .min = 0.001, .max = GEC_MAX_LAMBDA},
    {GRID(max_lambda, last), OPTION_REAL, "2.5", "The highest", .min = 0.001, .max = GEC_MAX_LAMBDA},
    {GRID(lambda_step, step), OPTION_REAL, "0.05", "The step between them", .min = 0.001, .max = GEC_MAX_LAMBDA},
};

static const GecOption EVAL[] = {
    {ENABLED(GecEvalSection)},
    {KEY(GecEvalSection, test), OPTION_FILE, NULL,
     "The main test set, in M2 or as a table of corrections; a trailing ? makes it optional", .if_unset = "none"},
    {KEY(GecEvalSection, metric), OPTION_CHOICE, "m2", "Scores eval.test", .value = GEC_EDIT_METRIC_CHOICES},
    GEC_CORRECTION_METRICS(SETS_OF_METRIC)
    {KEY(GecEvalSection, unscored), OPTION_CORPORA, NULL,
     "Tokenised text whose gold is hidden: it is corrected, for submission", .if_unset = "none"},
    {KEY(GecEvalSection, timed_sentences), OPTION_INT, "64",
     "Dev sentences on which decoding is timed with and without APD; 0 times nothing"},
};

// clang-format on

const GecSection gec_section_calibration = {
    "calibration", CALIBRATION, GEC_COUNT(CALIBRATION),
    "Learns how often each kind of edit is right, from training sentences that are held out."};

const GecSection gec_section_sweep = {
    "sweep", SWEEP, GEC_COUNT(SWEEP),
    "Decodes the dev set at each lambda and floor, and picks the precision, balance and recall settings."};

const GecSection gec_section_eval = {
    "eval", EVAL, GEC_COUNT(EVAL),
    "Scores the finished model on test sets, by plain beam search and at the three chosen settings."};
