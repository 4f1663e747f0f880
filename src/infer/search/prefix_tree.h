// The prefixes that hypotheses and drafts share. A node's number is its decoder slot, and is given out again
// once nothing holds the node, so memory follows the living branches.
#pragma once

#include <stdint.h>

#include "base/arena.h"

enum { GEC_NO_NODE = -1 };

typedef struct {
    int32_t parent, first_child, next_sibling;
    int32_t piece;
    int depth;        // a root's is 0
    int n_references; // each child counts as one

    // The rest starts zeroed, and is the tree's users' to fill.
    float log_prob;     // of `piece` after the parent
    bool is_queued;     // it has had, or now has, a row in a pass of the model
    bool is_off_source; // `piece` is not in the source, or not near, so `position` is a guess
    int position;       // in the source, of the piece that a copy would take next
    int n_copied;       // of its last pieces, in a row
    int32_t aligned;
    int n_choices;
    int n_unsorted; // choices before the sorted ones: the end, and the aligned piece
} GecPrefix;

// Starts zeroed but for the arena.
typedef struct {
    GecArena *arena;
    GEC_LIST(GecPrefix) nodes;
    int n_spare;
    int32_t first_spare; // spare nodes are chained by `parent`
} GecPrefixTree;

// Finds or adds the parent's child, which the caller then holds. A `parent` of GEC_NO_NODE makes a new root.
// That is also the result on failure.
int32_t gec_prefix_child(GecPrefixTree *tree, int32_t parent, int32_t piece, GecError *err);
void gec_prefix_hold(GecPrefixTree *tree, int32_t node);
void gec_prefix_release(GecPrefixTree *tree, int32_t node);

int gec_prefix_count(const GecPrefixTree *tree); // of the nodes that are held
