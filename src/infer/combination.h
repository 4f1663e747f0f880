// Unlike correctors as one: it proposes the edits of all its members, and tells the calibration who made
// each.
#pragma once

#include "infer/corrector.h"

typedef struct {
    GecCorrector base;
    GecCorrector *members[GEC_MAX_COMBINED]; // borrowed
    int n_members;
} GecCombination;

GecCombination gec_combination(GecCorrector *const *members, int n_members, GecTextStyle style);
