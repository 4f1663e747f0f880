// Counts the errors of noisy pairs and of real ones, by type.
#pragma once

#include "data/corpus/corpus.h"
#include "report/results.h"

enum { GEC_TYPED_PAIRS = 5000 }; // of each kind, at most

// Fills the two counts and their overlap.
bool gec_compare_error_types(GecPairs noisy, GecPairs real, GecArena *arena, GecPseudoResult *result,
                             GecError *err);
