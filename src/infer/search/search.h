// Beam search with Align-and-Predict Decoding (Sun & Wang 2022), at any number of λ values at once.
#pragma once

#include "infer/search/hypothesis.h"

// The most pieces that a hypothesis may have. Neither count includes GEC_ID_END.
int gec_length_cap(const GecDecodeSettings *decode, int n_source_pieces);

// Returns [n_sources, n_lambdas]. `forced_lengths` is NULL but in benchmarks: there each hypothesis of
// source i takes exactly forced_lengths[i] steps, the last of them for GEC_ID_END.
GecHypotheses *gec_search(GecPredictor *predictor, const GecSearch *search, const GecExample *sources,
                          size_t n_sources, const int *forced_lengths, GecArena *arena, GecError *err);
