#include "infer/search/rerank.h"

#include <math.h>
#include <string.h>

#include "infer/search/frontier.h"

enum { MAX_BLOCK_NODES = 4096 };

// Some of the lists, whose reversed hypotheses form a tree, so that what they share is scored once. A
// hypothesis's last node stands for its end, and needs no row.
typedef struct {
    GecFrontier frontier;
    GEC_LIST(GecExample) sources;
    GEC_LIST(int32_t) ends; // of each hypothesis in turn
    int n_sources, n_source_pieces;
    int32_t root; // of the last source
} Block;

static bool add_source(Block *block, const GecExample *source, int n_members, GecError *err)
{
    for (int m = 0; m < n_members; m++) {
        GecExample *copy = GEC_PUSH(block->frontier.tree.arena, &block->sources, err);
        if (!copy)
            return false;
        *copy = source[m];
    }
    block->n_sources++;
    block->n_source_pieces += source->source.count;
    return (block->root = gec_prefix_child(&block->frontier.tree, GEC_NO_NODE, GEC_ID_END, err)) !=
           GEC_NO_NODE;
}

static bool add_hypothesis(Block *block, GecIds pieces, GecError *err)
{
    int32_t reversed[GEC_MAX_PIECES];
    memcpy(reversed, pieces.items, pieces.count * sizeof *reversed);
    gec_reverse_pieces((GecIds){reversed, pieces.count});
    reversed[pieces.count] = GEC_ID_END;
    GecPassRow row = {.node = block->root, .sentence = block->n_sources - 1};
    for (int i = 0; i <= pieces.count; i++)
        if (!gec_frontier_enqueue(&block->frontier, row, err) ||
            (row.node = gec_prefix_child(&block->frontier.tree, row.node, reversed[i], err)) == GEC_NO_NODE)
            return false;
    int32_t *end = GEC_PUSH(block->frontier.tree.arena, &block->ends, err);
    if (end)
        *end = row.node;
    return end;
}

// Gives the rows' children their log-probabilities.
static bool score_children(GecPredictor *reranker, GecPrefixTree *tree, const GecPassRow *rows, int n_rows,
                           GecError *err)
{
    GecPrefix *nodes = tree->nodes.items;
    GecPrediction prediction = {.n_top = 1};
    for (int i = 0; i < n_rows; i++) {
        int n_children = 0;
        for (int32_t child = nodes[rows[i].node].first_child; child != GEC_NO_NODE;
             child = nodes[child].next_sibling)
            n_children++;
        prediction.n_asked = GEC_MAX(prediction.n_asked, n_children);
    }
    if (!gec_prediction_prepare(&prediction, tree, rows, n_rows, tree->arena, err))
        return false;
    for (int i = 0; i < n_rows; i++)
        for (int32_t child = nodes[rows[i].node].first_child, at = i * prediction.n_asked;
             child != GEC_NO_NODE; child = nodes[child].next_sibling)
            prediction.asked_ids[at++] = nodes[child].piece;
    if (!reranker->predict(reranker, &prediction, err))
        return false;
    for (int i = 0; i < n_rows; i++)
        for (int32_t child = nodes[rows[i].node].first_child, at = i * prediction.n_asked;
             child != GEC_NO_NODE; child = nodes[child].next_sibling, at++)
            nodes[child].log_prob = nodes[child].piece == GEC_ID_START ? 0 : prediction.asked_log_probs[at];
    return true;
}

static bool score_block(GecPredictor *reranker, Block *block, GecError *err)
{
    const GecPassRows *rows = &block->frontier.rows;
    size_t per_pass = gec_rows_per_pass(reranker, rows->count);
    bool ok = reranker->set_batch(
        reranker, &(GecDecoderBatch){block->sources.items, .n_sources = block->n_sources}, err);
    for (size_t first = 0; ok && first < rows->count; first += per_pass)
        ok = score_children(reranker, &block->frontier.tree, rows->items + first,
                            (int)GEC_MIN(per_pass, rows->count - first), err);
    return ok;
}

// `ends` has the list's hypotheses' first. Of equals, the earlier stays ahead.
static void sort_list(GecHypotheses *list, const GecPrefix *nodes, const int32_t *ends,
                      const GecSearch *search)
{
    for (int i = 0; i < list->count; i++) {
        GecHypothesis hypothesis = list->items[i];
        double sum = 0;
        for (int32_t node = ends[i]; node != GEC_NO_NODE; node = nodes[node].parent)
            sum += nodes[node].log_prob;
        hypothesis.score += sum / pow(hypothesis.pieces.count + 1, search->decode.length_penalty);
        int at = i;
        for (; at > 0 && hypothesis.score > list->items[at - 1].score; at--)
            list->items[at] = list->items[at - 1];
        list->items[at] = hypothesis;
    }
    list->count = GEC_MIN(list->count, GEC_MAX(search->n_best, 1));
}

bool gec_rerank(GecPredictor *reranker, const GecSearch *search, const GecExample *sources, size_t n_sources,
                GecHypotheses *results, GecError *err)
{
    size_t n_lambdas = search->n_lambdas, n_lists = n_sources * n_lambdas;
    int max_nodes = GEC_MIN(reranker->max_slots, MAX_BLOCK_NODES);
    GecArena *arena = gec_arena_new(err);
    bool ok = arena;
    for (size_t first = 0, end = 0; ok && first < n_lists; first = end) {
        gec_arena_reset(arena);
        Block block = {.frontier.tree.arena = arena};
        do {
            if (end == first || end % n_lambdas == 0)
                ok = add_source(&block, sources + end / n_lambdas * reranker->n_members, reranker->n_members,
                                err);
            for (int i = 0; ok && i < results[end].count; i++)
                ok = add_hypothesis(&block, results[end].items[i].pieces, err);
        } while (ok && ++end < n_lists &&
                 GEC_MAX(gec_prefix_count(&block.frontier.tree), block.n_source_pieces) < max_nodes);
        ok = ok && score_block(reranker, &block, err);
        for (size_t list = first, n_done = 0; ok && list < end; list++) {
            const int32_t *ends = block.ends.items + n_done;
            n_done += results[list].count;
            sort_list(&results[list], block.frontier.tree.nodes.items, ends, search);
        }
    }
    gec_arena_free(arena);
    return ok;
}
