#include "infer/search/frontier.h"

#include "infer/search/align.h"

enum { ASK_END, ASK_ALIGNED, N_ASKED };
enum { NOISY_OTHERS = GEC_MAX_BEAM }; // noise can lift a piece from far down

size_t gec_rows_per_pass(const GecPredictor *predictor, size_t n_rows)
{
    size_t n_passes = (n_rows + predictor->max_rows - 1) / predictor->max_rows;
    return n_passes ? (n_rows + n_passes - 1) / n_passes : 0;
}

bool gec_prediction_prepare(GecPrediction *prediction, const GecPrefixTree *tree, const GecPassRow *rows,
                            int n_rows, GecArena *arena, GecError *err)
{
    const GecPrefix *nodes = tree->nodes.items;
    int n_slots = 0;
    for (int i = 0; i < n_rows; i++)
        n_slots += nodes[rows[i].node].depth + 1;
    size_t n_top = (size_t)n_rows * prediction->n_top, n_asked = (size_t)n_rows * prediction->n_asked;
    int32_t *sentences = GEC_NEW(arena, int32_t, n_rows, err), *pieces = GEC_NEW(arena, int32_t, n_rows, err);
    int32_t *slots = GEC_NEW(arena, int32_t, n_slots, err);
    GecSpan *paths = GEC_NEW(arena, GecSpan, n_rows, err);
    if (!sentences || !pieces || !slots || !paths)
        return false;
    for (int i = 0, start = 0; i < n_rows; start += paths[i++].length) {
        int32_t node = rows[i].node;
        sentences[i] = rows[i].sentence;
        pieces[i] = nodes[node].piece;
        paths[i] = (GecSpan){start, nodes[node].depth + 1};
        for (int at = paths[i].length - 1; at >= 0; at--, node = nodes[node].parent)
            slots[start + at] = node;
    }
    prediction->step = (GecDecoderStep){n_rows, sentences, pieces, paths, slots, n_slots};
    return (prediction->asked_ids = GEC_NEW(arena, int32_t, n_asked, err)) &&
           (prediction->asked_log_probs = GEC_NEW(arena, float, n_asked, err)) &&
           (prediction->top_ids = GEC_NEW(arena, int32_t, n_top, err)) &&
           (prediction->top_log_probs = GEC_NEW(arena, float, n_top, err));
}

GecFrontier gec_frontier(const GecSearch *search, GecArena *arena)
{
    bool is_plain = !search->own_lambdas && search->n_lambdas == 1 && search->lambdas[0] == 1;
    return (GecFrontier){.tree.arena = arena,
                         .n_others = search->noise > 0 ? NOISY_OTHERS : search->decode.beam,
                         .max_gram = is_plain ? 0 : search->decode.apd_max_gram};
}

bool gec_frontier_enqueue(GecFrontier *frontier, GecPassRow row, GecError *err)
{
    GecPrefix *node = &frontier->tree.nodes.items[row.node];
    if (node->is_queued)
        return true;
    GecPassRow *added = GEC_PUSH(frontier->tree.arena, &frontier->rows, err);
    if (added)
        *added = row;
    return node->is_queued = added;
}

GecChoice *gec_frontier_choices(const GecFrontier *frontier, int32_t node)
{
    return frontier->choices.items + (size_t)node * (frontier->n_others + N_ASKED);
}

static void align(GecFrontier *frontier, const GecPassRow *row, int32_t *asked_ids)
{
    GecPrefix *nodes = frontier->tree.nodes.items;
    int32_t pieces[GEC_MAX_PIECES];
    GecIds suffix = {pieces, GEC_MIN(nodes[row->node].depth + 1, frontier->max_gram)};
    for (int32_t at = suffix.count - 1, node = row->node; at >= 0; at--, node = nodes[node].parent)
        pieces[at] = nodes[node].piece;
    int32_t aligned = nodes[row->node].aligned = gec_align(row->source, suffix, frontier->max_gram);
    asked_ids[ASK_END] = GEC_ID_END;
    asked_ids[ASK_ALIGNED] = aligned == GEC_UNALIGNED ? GEC_ID_END : aligned;
}

static void take_answer(GecFrontier *frontier, int32_t node, const GecPrediction *prediction, size_t i)
{
    GecPrefix *prefix = &frontier->tree.nodes.items[node];
    GecChoice *choices = gec_frontier_choices(frontier, node);
    int count = 0;
    choices[count++] = (GecChoice){GEC_ID_END, prediction->asked_log_probs[i * N_ASKED + ASK_END]};
    if (prefix->aligned >= GEC_N_SPECIAL_IDS)
        choices[count++] =
            (GecChoice){prefix->aligned, prediction->asked_log_probs[i * N_ASKED + ASK_ALIGNED]};
    prefix->n_unsorted = count;

    const int32_t *ids = prediction->top_ids + i * prediction->n_top;
    const float *log_probs = prediction->top_log_probs + i * prediction->n_top;
    for (int rank = 0; rank < prediction->n_top && count < prefix->n_unsorted + frontier->n_others; rank++)
        if (ids[rank] >= GEC_N_SPECIAL_IDS && ids[rank] != prefix->aligned)
            choices[count++] = (GecChoice){ids[rank], log_probs[rank]};
    prefix->n_choices = count;
}

bool gec_frontier_predict(GecFrontier *frontier, GecPredictor *predictor, GecArena *scratch, GecError *err)
{
    size_t n_choices = frontier->tree.nodes.count * (frontier->n_others + N_ASKED);
    if (!gec_arena_reserve(frontier->tree.arena, &frontier->choices.items, &frontier->choices.capacity,
                           n_choices, sizeof(GecChoice), err))
        return false;
    size_t per_pass = gec_rows_per_pass(predictor, frontier->rows.count);
    GecPrediction prediction = {
        .n_top = GEC_MIN(frontier->n_others + 1 + GEC_N_SPECIAL_IDS, predictor->vocab_size),
        .n_asked = N_ASKED};
    for (size_t first = 0; first < frontier->rows.count; first += per_pass) {
        const GecPassRow *rows = frontier->rows.items + first;
        size_t n_rows = GEC_MIN(per_pass, frontier->rows.count - first);
        gec_arena_reset(scratch);
        if (!gec_prediction_prepare(&prediction, &frontier->tree, rows, (int)n_rows, scratch, err))
            return false;
        for (size_t i = 0; i < n_rows; i++)
            align(frontier, &rows[i], prediction.asked_ids + i * N_ASKED);
        if (!predictor->predict(predictor, &prediction, err))
            return false;
        for (size_t i = 0; i < n_rows; i++)
            take_answer(frontier, rows[i].node, &prediction, i);
    }
    frontier->rows.count = 0;
    return true;
}
