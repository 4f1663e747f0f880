// How clean text is made to look like a learner's.
#pragma once

// Each sentence goes to one of these, and then gets spelling errors.
typedef enum {
    GEC_NOISE_EDIT_TABLE,
    GEC_NOISE_CONFUSION,
    GEC_NOISE_DIRECT,
    GEC_NOISE_BACK_TRANSLATION,
    GEC_N_NOISE_KINDS, // also stands for none of them
} GecNoiseKind;

typedef struct {
    double shares[GEC_N_NOISE_KINDS]; // relative; if all are 0, there are only spelling errors
    double spelling;                  // per character
    double edit_scale, form_scale;
    double confusion_rate, confusion_spread, confusion_spelling;
    double direct_mask, direct_delete, direct_insert;
} GecNoiseSettings;
