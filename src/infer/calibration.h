// Turns the model's probability of an edit into the chance that the edit is right, by logistic regression.
#pragma once

#include "bert/bert.h"
#include "infer/policy.h"
#include "text/edits.h"

// The sentence that some edits are of.
typedef struct {
    size_t first_token, n_tokens; // of the line
    const float *labels; // [n_tokens, n_labels], as gec_words_label gives them; NULL without a detector
    int n_labels;
} GecEditedSentence;

// Fills the features of all of one sentence's edits, whose confidence is still the model's probability.
bool gec_edits_fill_features(GecEdits edits, GecEditedSentence sentence, GecArena *arena, GecError *err);

double gec_calibrated_confidence(const GecCalibration *calibration, const GecEdit *edit);

typedef struct {
    double features[GEC_N_FEATURES];
    int type; // as gec_error_type_number gives it
    bool is_right;
} GecLabelledEdit;

// Each weight is drawn towards that which leaves the probability as it is, so few edits change little.
bool gec_calibration_fit(const GecLabelledEdit *edits, size_t count, GecCalibration *calibration,
                         GecError *err);
