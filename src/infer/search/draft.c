#include "infer/search/draft.h"

enum { NEAR = 3, OFF_SOURCE_LENGTH = 2 };

int32_t gec_draft_follow(GecPrefixTree *tree, int32_t parent, int32_t piece, GecIds source, GecError *err)
{
    int32_t child = gec_prefix_child(tree, parent, piece, err);
    if (child == GEC_NO_NODE || tree->nodes.items[child].position)
        return child;
    const GecPrefix *from = &tree->nodes.items[parent];
    GecPrefix *to = &tree->nodes.items[child];
    // The nearest occurrence; after a piece that had none, however far.
    int last = source.count - 1, reach = from->is_off_source ? last : NEAR;
    for (int distance = 0; distance <= reach; distance++) {
        int after = from->position + distance, before = from->position - distance;
        bool is_after = after < last && source.items[after] == piece;
        if (is_after || (before >= 0 && source.items[before] == piece)) {
            to->position = (is_after ? after : before) + 1;
            to->n_copied = distance ? 1 : from->n_copied + 1;
            return child;
        }
    }
    // It probably replaces a piece, or goes on with a word that does.
    to->is_off_source = true;
    to->position = GEC_MIN(from->position + !from->is_off_source, last);
    return child;
}

int32_t gec_draft(GecFrontier *frontier, GecPassRow row, int length, GecError *err)
{
    GecPrefixTree *tree = &frontier->tree;
    const GecPrefix *start = &tree->nodes.items[row.node];
    int position = start->position;
    if (start->is_off_source)
        length = GEC_MIN(length, OFF_SOURCE_LENGTH);
    int end = GEC_MIN(position + length, row.source.count - 1);
    gec_prefix_hold(tree, row.node);
    for (; position < end; position++) {
        int32_t parent = row.node;
        row.node = gec_draft_follow(tree, parent, row.source.items[position], row.source, err);
        if (row.node == GEC_NO_NODE || !gec_frontier_enqueue(frontier, row, err))
            return GEC_NO_NODE;
        gec_prefix_release(tree, parent);
    }
    return row.node;
}
