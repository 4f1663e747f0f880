// One beam: the search of one sentence at one λ, over a prefix tree that it shares.
#pragma once

#include "infer/search/frontier.h"

typedef struct {
    const GecExample *examples; // [n_members]
    GecIds source;              // the source, in the direction of writing
    int min_length, max_length; // of a hypothesis, before its end
    const double *lambdas;
    uint64_t noise_key;
    GecHypotheses *results; // [n_lambdas]; each has no `items` until its beam ends
} GecSearchSentence;

// A live hypothesis, and a finished one. Each holds a reference to its node.
typedef struct {
    int32_t node;
    double score;
} GecLive;

typedef struct {
    int32_t node;
    float end_log_prob;
    double score; // normalised
} GecFinished;

// The two lists have room for the beam's width, and are best first. The search is over once none is live.
typedef struct {
    const GecSearchSentence *sentence;
    int lambda_index;
    GecLive *live;
    GecFinished *finished;
    int n_live, n_finished;
} GecBeam;

// Extends the live hypotheses, which must have their choices, by a piece.
bool gec_beam_advance(GecBeam *beam, GecFrontier *frontier, const GecSearch *search, GecError *err);

// Gives the sentence the beam's `n_best` finished hypotheses.
bool gec_beam_report(const GecBeam *beam, const GecPrefixTree *tree, int n_best, bool is_right_to_left,
                     GecArena *arena, GecError *err);

void gec_beam_release(GecBeam *beam, GecPrefixTree *tree);
