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

// A list pays only if it is a small part of the vocabulary.
static int count_listed(const GecSearch *search, const GecPredictor *predictor)
{
    int count = search->decode.shortlist / GEC_PACKED_ROW_UNIT * GEC_PACKED_ROW_UNIT;
    return search->decode.margin > 0 && predictor->gains_by_shortlist && count <= predictor->vocab_size / 3
               ? count
               : 0;
}

GecFrontier gec_frontier(const GecSearch *search, const GecPredictor *predictor, GecArena *arena)
{
    bool is_plain = !search->own_lambdas && search->n_lambdas == 1 && search->lambdas[0] == 1;
    return (GecFrontier){.tree.arena = arena,
                         .n_others = search->noise > 0 ? NOISY_OTHERS : search->decode.beam,
                         .max_gram = is_plain ? 0 : search->decode.apd_max_gram,
                         .n_listed = count_listed(search, predictor)};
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

static void align(GecFrontier *frontier, const GecPassRow *row)
{
    GecPrefix *nodes = frontier->tree.nodes.items;
    int32_t pieces[GEC_MAX_PIECES];
    GecIds suffix = {pieces, GEC_MIN(nodes[row->node].depth + 1, frontier->max_gram)};
    for (int32_t at = suffix.count - 1, node = row->node; at >= 0; at--, node = nodes[node].parent)
        pieces[at] = nodes[node].piece;
    nodes[row->node].aligned = gec_align(row->source, suffix, frontier->max_gram);
}

static void ask(const GecFrontier *frontier, int32_t node, const GecPrediction *prediction, size_t i)
{
    int32_t aligned = frontier->tree.nodes.items[node].aligned;
    bool is_known = aligned != GEC_UNALIGNED && (!prediction->n_listed || aligned < prediction->n_listed);
    prediction->asked_ids[i * N_ASKED + ASK_END] = GEC_ID_END;
    prediction->asked_ids[i * N_ASKED + ASK_ALIGNED] = is_known ? aligned : GEC_ID_END;
}

static void take_answer(GecFrontier *frontier, int32_t node, const GecPrediction *prediction, size_t i)
{
    GecPrefix *prefix = &frontier->tree.nodes.items[node];
    GecChoice *choices = gec_frontier_choices(frontier, node);
    int count = 0;
    choices[count++] = (GecChoice){GEC_ID_END, prediction->asked_log_probs[i * N_ASKED + ASK_END]};
    if (prediction->asked_ids[i * N_ASKED + ASK_ALIGNED] >= GEC_N_SPECIAL_IDS)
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

// Rarer pieces seldom compete with a frequent one that the source has next, and that the others leave alone.
static bool confirms_copy(const GecFrontier *frontier, const GecPassRow *row, const GecPrediction *prediction,
                          size_t i)
{
    const float sure_log_prob = -0.1f;
    int32_t copied = row->source.items[frontier->tree.nodes.items[row->node].position];
    return prediction->top_ids[i * prediction->n_top] == copied &&
           prediction->top_log_probs[i * prediction->n_top] > sure_log_prob;
}

// With a shortlist, the rows that confirm no copy are answered again, from the whole vocabulary.
static bool run_pass(GecFrontier *frontier, GecPredictor *predictor, const GecPassRow *rows, int n_rows,
                     GecArena *scratch, GecError *err)
{
    int n_pieces = frontier->n_listed ? frontier->n_listed : predictor->vocab_size, n_unsure = 0;
    GecPrediction prediction = {.n_top = GEC_MIN(frontier->n_others + 1 + GEC_N_SPECIAL_IDS, n_pieces),
                                .n_asked = N_ASKED,
                                .n_listed = frontier->n_listed};
    int32_t *unsure = GEC_NEW(scratch, int32_t, n_rows, err);
    if (!unsure || !gec_prediction_prepare(&prediction, &frontier->tree, rows, n_rows, scratch, err))
        return false;
    for (int i = 0; i < n_rows; i++) {
        align(frontier, &rows[i]);
        ask(frontier, rows[i].node, &prediction, i);
    }
    if (!predictor->predict(predictor, &prediction, err))
        return false;
    for (int i = 0; i < n_rows; i++)
        if (!prediction.n_listed || confirms_copy(frontier, &rows[i], &prediction, i))
            take_answer(frontier, rows[i].node, &prediction, i);
        else
            unsure[n_unsure++] = i;

    prediction.n_listed = 0;
    prediction.again = unsure;
    prediction.step.n_rows = n_unsure;
    for (int i = 0; i < n_unsure; i++)
        ask(frontier, rows[unsure[i]].node, &prediction, i);
    if (n_unsure && !predictor->predict(predictor, &prediction, err))
        return false;
    for (int i = 0; i < n_unsure; i++)
        take_answer(frontier, rows[unsure[i]].node, &prediction, i);
    return true;
}

bool gec_frontier_predict(GecFrontier *frontier, GecPredictor *predictor, GecArena *scratch, GecError *err)
{
    size_t n_choices = frontier->tree.nodes.count * (frontier->n_others + N_ASKED);
    if (!gec_arena_reserve(frontier->tree.arena, &frontier->choices.items, &frontier->choices.capacity,
                           n_choices, sizeof(GecChoice), err))
        return false;
    size_t per_pass = gec_rows_per_pass(predictor, frontier->rows.count);
    for (size_t first = 0; first < frontier->rows.count; first += per_pass) {
        gec_arena_reset(scratch);
        if (!run_pass(frontier, predictor, frontier->rows.items + first,
                      (int)GEC_MIN(per_pass, frontier->rows.count - first), scratch, err))
            return false;
    }
    frontier->rows.count = 0;
    return true;
}
