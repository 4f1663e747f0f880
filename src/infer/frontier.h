// The distinct prefixes that a step of the search extends, and what the model lets follow each.
#pragma once

#include "infer/predictor.h"
#include "infer/prefix_tree.h"

enum { GEC_NO_ROW = -1 };

typedef struct {
    int32_t piece;
    float log_prob;
    int32_t next_row; // in the next frontier, once a hypothesis has made this choice
} GecChoice;

// λ weights the aligned piece alone, so at any λ a beam's picks lie among that piece, the end, and the
// `beam` likeliest others.
typedef struct {
    int32_t node, sentence;
    // The nodes from the root: to the parent until the row is predicted, then to `node`. Copying the
    // parent's list is several times quicker than climbing the tree.
    const int32_t *path;
    int32_t aligned;    // or GEC_UNALIGNED
    GecChoice *choices; // the end and the aligned piece, then the others, best first
    int n_special, n_choices;
} GecFrontierRow;

// Rows have one depth, and their sentences never fall.
typedef GEC_LIST(GecFrontierRow) GecFrontier;

// Fills each row's path, `aligned` and choices, which live in `arena`.
bool gec_frontier_predict(GecFrontier *frontier, const GecPrefixTree *tree, GecPredictor *predictor,
                          const GecExample *sources, const GecDecodeSettings *decode, GecArena *arena,
                          GecError *err);
