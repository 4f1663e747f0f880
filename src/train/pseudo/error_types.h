// Sets the errors of noisy pairs beside those of real ones.
#pragma once

#include "base/json.h"
#include "data/corpus.h"

enum { GEC_TYPED_PAIRS = 5000 }; // of each kind, at most

// {noise, real, overlap}. Each kind has {sentences, changed, words, edits, types: {type: edits}}, and the
// overlap of their shares by type runs from 0 to 1.
json_t *gec_compare_error_types(GecPairs noisy, GecPairs real, GecError *err);
