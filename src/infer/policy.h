// How a model decides which of its edits to make: what their confidence is, and the λ and the floor of
// confidence of each named setting.
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "score/errant/types.h"

// Plain beam search without a floor, as the papers have it; then the three that a sweep chooses.
typedef enum { GEC_PLAIN, GEC_PRECISION, GEC_BALANCE, GEC_RECALL, GEC_N_SETTINGS } GecSetting;

#define GEC_SETTING_CHOICES "plain|precision|balance|recall" // in that order
extern const char *const gec_setting_names[GEC_N_SETTINGS];

enum { GEC_MAX_LAMBDA = 100 };
#define GEC_DEFAULT_FLOOR 0.25 // of a model that was never swept

typedef struct {
    double lambda, min_confidence;
} GecOperatingPoint;

// Of each member of a combination.
enum { GEC_MAX_COMBINED = 5 };
enum { GEC_VOTE_PROPOSED, GEC_VOTE_MADE, GEC_VOTE_LOG_ODDS, GEC_N_VOTE_FEATURES };

// What is known of an edit, besides its type. infer/calibration.c defines each.
typedef enum {
    GEC_FEATURE_BIAS,
    GEC_FEATURE_LOG_ODDS,
    GEC_FEATURE_LENGTH,
    GEC_FEATURE_TOUCHES,
    GEC_FEATURE_SENTENCE_EDITS,
    GEC_FEATURE_SENTENCE_LENGTH,
    GEC_FEATURE_DETECTED,
    GEC_FEATURE_DETECTED_TYPE,
    GEC_FEATURE_SPELLER,
    GEC_FEATURE_FIRST_VOTE,
    GEC_N_FEATURES = GEC_FEATURE_FIRST_VOTE + GEC_MAX_COMBINED * GEC_N_VOTE_FEATURES,
} GecFeature;

// The weights of a logistic regression, whose result is the chance that an edit is right.
typedef struct {
    int n_edits; // that it learnt from; 0 leaves confidence at the model's own probability
    double features[GEC_N_FEATURES], types[GEC_N_ERROR_TYPES];
} GecCalibration;

// Zeroed, it is that of a model that was neither calibrated nor swept.
typedef struct {
    GecCalibration calibration;
    bool is_swept;
    GecOperatingPoint points[GEC_N_SETTINGS]; // if swept
} GecEditPolicy;

// Without a sweep, only plain and balance exist; the others are NaN.
GecOperatingPoint gec_policy_point(const GecEditPolicy *policy, GecSetting setting);

// A setting's name gives 0. `option` is what the user wrote before `text`, for the message.
bool gec_lambda_parse(const char *option, const char *text, double *lambda, GecError *err);

// {lambdas, floors, calibration}, each null if there is none. NULL when out of memory.
json_t *gec_policy_json(const GecEditPolicy *policy);
bool gec_policy_read(const json_t *object, GecEditPolicy *policy, GecError *err);
