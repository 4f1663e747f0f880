#include "infer/search/prefix_tree.h"

static int32_t take_node(GecPrefixTree *tree, GecError *err)
{
    if (!tree->n_spare) {
        const GecPrefix *added = GEC_PUSH(tree->arena, &tree->nodes, err);
        return added ? (int32_t)tree->nodes.count - 1 : GEC_NO_NODE;
    }
    int32_t node = tree->first_spare;
    tree->first_spare = tree->nodes.items[node].parent;
    tree->n_spare--;
    return node;
}

int32_t gec_prefix_child(GecPrefixTree *tree, int32_t parent, int32_t piece, GecError *err)
{
    int32_t eldest = parent == GEC_NO_NODE ? GEC_NO_NODE : tree->nodes.items[parent].first_child;
    for (int32_t child = eldest; child != GEC_NO_NODE; child = tree->nodes.items[child].next_sibling) {
        if (tree->nodes.items[child].piece == piece) {
            gec_prefix_hold(tree, child);
            return child;
        }
    }
    int32_t node = take_node(tree, err);
    if (node == GEC_NO_NODE)
        return node;
    GecPrefix *nodes = tree->nodes.items;
    nodes[node] = (GecPrefix){parent, GEC_NO_NODE, eldest, piece, .n_references = 1};
    if (parent != GEC_NO_NODE) {
        nodes[node].depth = nodes[parent].depth + 1;
        nodes[parent].first_child = node;
        gec_prefix_hold(tree, parent);
    }
    return node;
}

void gec_prefix_hold(GecPrefixTree *tree, int32_t node)
{
    tree->nodes.items[node].n_references++;
}

void gec_prefix_release(GecPrefixTree *tree, int32_t node)
{
    GecPrefix *nodes = tree->nodes.items;
    while (node != GEC_NO_NODE && --nodes[node].n_references == 0) {
        int32_t parent = nodes[node].parent;
        if (parent != GEC_NO_NODE) {
            int32_t *link = &nodes[parent].first_child;
            while (*link != node)
                link = &nodes[*link].next_sibling;
            *link = nodes[node].next_sibling;
        }
        nodes[node].parent = tree->first_spare;
        tree->first_spare = node;
        tree->n_spare++;
        node = parent;
    }
}

int gec_prefix_count(const GecPrefixTree *tree)
{
    return (int)tree->nodes.count - tree->n_spare;
}
