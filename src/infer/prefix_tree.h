// The prefixes that hypotheses share. A node's number is its decoder slot, and is given out again once
// nothing holds the node, so memory follows the living branches.
#pragma once

#include <stdint.h>

#include "base/arena.h"

enum { GEC_NO_NODE = -1 };

typedef struct {
    int32_t parent, piece;
    float log_prob; // of `piece` after the parent
    int depth;      // a root's is 0
    int n_holders;  // its children among them
} GecPrefix;

// Starts zeroed.
typedef struct {
    GEC_LIST(GecPrefix) nodes;
    int n_spare;
    int32_t first_spare; // spare nodes are chained by `parent`
} GecPrefixTree;

// The caller holds the new node. `parent` is GEC_NO_NODE for a root; so is the result on failure.
int32_t gec_prefix_add(GecPrefixTree *tree, int32_t parent, int32_t piece, float log_prob, GecArena *arena,
                       GecError *err);
void gec_prefix_hold(GecPrefixTree *tree, int32_t node);
void gec_prefix_release(GecPrefixTree *tree, int32_t node);
