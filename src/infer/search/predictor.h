// What the search asks of a model or an ensemble: the likeliest pieces after each of some prefixes.
#pragma once

#include "seq2seq/decoder.h"

// Host arrays, a row for each row of the step.
typedef struct {
    GecDecoderStep step;
    int n_top, n_asked;
    int32_t *asked_ids;     // [rows, n_asked]
    float *asked_log_probs; // [rows, n_asked], filled
    int32_t *top_ids;       // [rows, n_top], filled: best first, the lower id first among equals
    float *top_log_probs;   // [rows, n_top], filled
    int n_listed;           // if above 0, the vocabulary is taken to end after so many pieces
    const int32_t *again;   // [step.n_rows], rows of the last step to answer for, without a new step; or NULL
} GecPrediction;

// An implementation's own state follows this in a larger struct.
//
// Each member of an ensemble reads its own BERT, so a source is `n_members` examples in a row, all with the
// same `source` ids, and a list of sources is [n_sources, n_members].
typedef struct GecPredictor GecPredictor;
struct GecPredictor {
    int n_members, vocab_size;
    int max_rows;         // of one prediction
    int max_slots;        // what memory allows; only one sentence at one λ may need more
    bool is_memory_bound; // reading the weights takes most of a pass, so a few more rows cost little
    bool gains_by_shortlist;
    bool (*set_batch)(GecPredictor *, const GecDecoderBatch *, GecError *);
    bool (*predict)(GecPredictor *, const GecPrediction *, GecError *);
    void (*free)(GecPredictor *);
    bool is_right_to_left;
    GecPredictor *reranker; // right to left, over the same sources; or NULL
    GecLabelMemo *memo;     // for every batch; or NULL
};

// Averages the probabilities of one model or more. If they have both directions, those from right to left
// form the reranker. They must share a device and a vocabulary, and outlive the predictor.
GecPredictor *gec_predictor_new(const GecSeq2Seq *const *members, int n_members, GecError *err);
void gec_predictor_free(GecPredictor *predictor);
