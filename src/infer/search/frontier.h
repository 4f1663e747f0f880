// The prefixes that wait for the model, and the candidate next pieces of those that it has run.
#pragma once

#include "infer/search/hypothesis.h"
#include "infer/search/prefix_tree.h"

typedef struct {
    int32_t node;
    int32_t sentence; // in the predictor's batch
    GecIds source;    // what it is aligned to
} GecPassRow;

// A parent comes before its children, and the rows are in the order of their sentences.
typedef GEC_LIST(GecPassRow) GecPassRows;

// How many rows each pass takes, if passes of equal size are to take them all. A last one of a few rows would
// read all the weights for little.
size_t gec_rows_per_pass(const GecPredictor *predictor, size_t n_rows);

// Fills the prediction's step, and makes room for the answers to its `n_top` and `n_asked`.
bool gec_prediction_prepare(GecPrediction *prediction, const GecPrefixTree *tree, const GecPassRow *rows,
                            int n_rows, GecArena *arena, GecError *err);

typedef struct {
    int32_t piece;
    float log_prob;
} GecChoice;

// λ weights the aligned piece alone, so at any λ a beam's picks lie among that piece, the end, and the
// `beam` likeliest others. Those are a node's choices: its `n_unsorted` first, then the others, best first.
typedef struct {
    GecPrefixTree tree;
    GecPassRows rows;            // waiting for the model
    GEC_LIST(GecChoice) choices; // [nodes, n_others + 2]
    int n_others;
    int max_gram; // 0 if nothing need be aligned
    int n_listed; // of the shortlist; 0 without one
} GecFrontier;

GecFrontier gec_frontier(const GecSearch *search, const GecPredictor *predictor, GecArena *arena);

// Does nothing if the row's node was asked for before.
bool gec_frontier_enqueue(GecFrontier *frontier, GecPassRow row, GecError *err);

// Gives each waiting row's node its `aligned` and its choices. Resets `scratch`.
bool gec_frontier_predict(GecFrontier *frontier, GecPredictor *predictor, GecArena *scratch, GecError *err);

GecChoice *gec_frontier_choices(const GecFrontier *frontier, int32_t node);
