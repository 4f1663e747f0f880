// Re-ranking by right-to-left models, as in Kaneko et al. 2020.
#pragma once

#include "infer/search/hypothesis.h"

// Adds to each hypothesis's score the reranker's log-probability of its reverse, normalised alike, and keeps
// the search's `n_best` of each list. `results` is [n_sources, n_lambdas].
bool gec_rerank(GecPredictor *reranker, const GecSearch *search, const GecExample *sources, size_t n_sources,
                GecHypotheses *results, GecError *err);
