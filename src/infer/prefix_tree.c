#include "infer/prefix_tree.h"

int32_t gec_prefix_add(GecPrefixTree *tree, int32_t parent, int32_t piece, float log_prob, GecArena *arena,
                       GecError *err)
{
    int32_t node = (int32_t)tree->nodes.count;
    if (tree->n_spare) {
        node = tree->first_spare;
        tree->first_spare = tree->nodes.items[node].parent;
        tree->n_spare--;
    } else {
        const GecPrefix *added = GEC_PUSH(arena, &tree->nodes, err);
        if (!added)
            return GEC_NO_NODE;
    }
    GecPrefix *prefix = &tree->nodes.items[node];
    *prefix = (GecPrefix){.parent = parent, .piece = piece, .log_prob = log_prob, .n_holders = 1};
    if (parent != GEC_NO_NODE) {
        prefix->depth = tree->nodes.items[parent].depth + 1;
        gec_prefix_hold(tree, parent);
    }
    return node;
}

void gec_prefix_hold(GecPrefixTree *tree, int32_t node)
{
    tree->nodes.items[node].n_holders++;
}

void gec_prefix_release(GecPrefixTree *tree, int32_t node)
{
    while (node != GEC_NO_NODE && --tree->nodes.items[node].n_holders == 0) {
        int32_t parent = tree->nodes.items[node].parent;
        tree->nodes.items[node].parent = tree->first_spare;
        tree->first_spare = node;
        tree->n_spare++;
        node = parent;
    }
}
