// The settings of a search, and the hypotheses that it gives.
#pragma once

#include "infer/decode_settings.h"
#include "infer/search/predictor.h"

enum { GEC_MAX_BEAM = 64 };

typedef struct {
    GecDecodeSettings decode;
    const double *lambdas; // each above 0; 1 is plain beam search
    int n_lambdas;
    int n_best;        // hypotheses to return; 0 means 1
    int batch;         // the most sentences searched together; 0 leaves it to memory
    bool skips_drafts; // which changes no result, only the time
    // Noisy beam search (Xie et al. 2018): at each step, each candidate's score gains `noise` times its own
    // uniform number, drawn from its source's key.
    double noise;
    const uint64_t *noise_keys;       // [n_sources], if there is noise
    const double *const *own_lambdas; // [n_sources], in place of `lambdas` and as many; or NULL
} GecSearch;

typedef struct {
    GecIds pieces;          // from left to right, without the closing GEC_ID_END
    const float *log_probs; // [pieces.count + 1]: the model's own, of each piece and the end
    double score;           // weighted by λ and normalised by length; plus the reranker's
    bool is_truncated;      // the length cap ended it
} GecHypothesis;

// Best first. Empty only if the model left no way to end.
typedef struct {
    GecHypothesis *items;
    int count;
} GecHypotheses;
