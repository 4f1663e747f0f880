// The search of one group of sentences: a beam for each sentence and λ, all in step over one prefix tree.
#pragma once

#include "infer/search.h"

// A hypothesis has from `min` to `max` pieces before its end.
typedef struct {
    int min, max;
} GecLengthRange;

typedef struct {
    const GecExample *sources; // [n_sources, n_members]
    const GecLengthRange *lengths;
    GecHypotheses *const *results; // for each source, a list that `first_lambda` indexes
    int n_sources;
    int first_lambda, n_lambdas; // a part of the search's
} GecBeamGroup;

// Gives up, setting `outgrew_memory`, if a group of several beams needs more than the predictor's slots.
bool gec_beams_search(GecPredictor *predictor, const GecSearch *search, const GecBeamGroup *group,
                      GecArena *arena, bool *outgrew_memory, GecError *err);
