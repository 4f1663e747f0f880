// Continuous batching. A sentence that ends leaves the batch and a waiting one is admitted, so that every
// pass of the model has many rows. A sentence has a beam for each λ, and they keep in step to share prefixes.
#pragma once

#include "infer/search/beams.h"

// Fills each sentence's results, from `arena`. The search's `n_best` is at least 1.
bool gec_schedule_search(GecPredictor *predictor, const GecSearch *search, const GecSearchSentence *sentences,
                         size_t n_sentences, GecArena *arena, GecError *err);
