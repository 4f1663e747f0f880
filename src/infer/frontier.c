#include "infer/frontier.h"

#include <string.h>

#include "infer/align.h"

enum { ASK_END, ASK_ALIGNED, N_ASKED };

// The arrays of one call of the model.
typedef struct {
    int32_t *sentences, *pieces, *slots, *asked_ids;
    GecSpan *paths;
    GecPrediction prediction;
} Chunk;

static bool allocate_chunk(Chunk *chunk, size_t n_rows, int n_top, GecArena *arena, GecError *err)
{
    GecPrediction *prediction = &chunk->prediction;
    *prediction = (GecPrediction){.n_top = n_top, .n_asked = N_ASKED};
    return (prediction->step.sentences = chunk->sentences = GEC_NEW(arena, int32_t, n_rows, err)) &&
           (prediction->step.pieces = chunk->pieces = GEC_NEW(arena, int32_t, n_rows, err)) &&
           (prediction->step.paths = chunk->paths = GEC_NEW(arena, GecSpan, n_rows, err)) &&
           (prediction->asked_ids = chunk->asked_ids = GEC_NEW(arena, int32_t, n_rows * N_ASKED, err)) &&
           (prediction->asked_log_probs = GEC_NEW(arena, float, n_rows *N_ASKED, err)) &&
           (prediction->top_ids = GEC_NEW(arena, int32_t, n_rows * n_top, err)) &&
           (prediction->top_log_probs = GEC_NEW(arena, float, n_rows *n_top, err));
}

static void ask(Chunk *chunk, GecFrontierRow *row, const GecPrefixTree *tree, GecIds source, int max_gram)
{
    GecDecoderStep *step = &chunk->prediction.step;
    int i = step->n_rows++;
    const GecPrefix *nodes = tree->nodes.items;
    int depth = nodes[row->node].depth;
    int32_t *path = chunk->slots + step->n_slots;
    if (depth)
        memcpy(path, row->path, depth * sizeof *path);
    path[depth] = row->node;
    row->path = path;
    chunk->paths[i] = (GecSpan){step->n_slots, depth + 1};
    step->n_slots += depth + 1;
    chunk->sentences[i] = row->sentence;
    chunk->pieces[i] = nodes[row->node].piece;

    int32_t pieces[GEC_MAX_PIECES];
    GecIds suffix = {pieces, GEC_MIN(depth + 1, max_gram)};
    for (int n = 0; n < suffix.count; n++)
        pieces[n] = nodes[path[depth + 1 - suffix.count + n]].piece;
    row->aligned = gec_align(source, suffix, max_gram);
    chunk->asked_ids[i * N_ASKED + ASK_END] = GEC_ID_END;
    chunk->asked_ids[i * N_ASKED + ASK_ALIGNED] = row->aligned == GEC_UNALIGNED ? GEC_ID_END : row->aligned;
}

static void add_choice(GecFrontierRow *row, int32_t piece, float log_prob)
{
    row->choices[row->n_choices++] = (GecChoice){piece, log_prob, GEC_NO_ROW};
}

static void take_answer(GecFrontierRow *row, const GecPrediction *prediction, int i, int beam)
{
    add_choice(row, GEC_ID_END, prediction->asked_log_probs[i * N_ASKED + ASK_END]);
    if (row->aligned >= GEC_N_SPECIAL_IDS)
        add_choice(row, row->aligned, prediction->asked_log_probs[i * N_ASKED + ASK_ALIGNED]);
    row->n_special = row->n_choices;

    const int32_t *ids = prediction->top_ids + i * prediction->n_top;
    const float *log_probs = prediction->top_log_probs + i * prediction->n_top;
    for (int rank = 0; rank < prediction->n_top && row->n_choices < row->n_special + beam; rank++)
        if (ids[rank] >= GEC_N_SPECIAL_IDS && ids[rank] != row->aligned)
            add_choice(row, ids[rank], log_probs[rank]);
}

bool gec_frontier_predict(GecFrontier *frontier, const GecPrefixTree *tree, GecPredictor *predictor,
                          const GecExample *sources, const GecDecodeSettings *decode, GecArena *arena,
                          GecError *err)
{
    // Chunks of equal size, since a last one of a few rows would read all the weights for little.
    size_t n_chunks = (frontier->count + predictor->max_rows - 1) / predictor->max_rows;
    size_t chunk_rows = (frontier->count + n_chunks - 1) / n_chunks;
    int path_length = tree->nodes.items[frontier->items[0].node].depth + 1;
    int n_top = GEC_MIN(decode->beam + 1 + GEC_N_SPECIAL_IDS, predictor->vocab_size);
    size_t max_choices = (size_t)decode->beam + N_ASKED;
    Chunk chunk;
    GecChoice *choices = GEC_NEW(arena, GecChoice, frontier->count * max_choices, err);
    int32_t *paths = GEC_NEW(arena, int32_t, frontier->count * path_length, err);
    if (!choices || !paths || !allocate_chunk(&chunk, chunk_rows, n_top, arena, err))
        return false;

    for (size_t first = 0; first < frontier->count; first += chunk_rows) {
        GecFrontierRow *rows = frontier->items + first;
        int n_rows = (int)GEC_MIN(chunk_rows, frontier->count - first);
        chunk.prediction.step.n_rows = chunk.prediction.step.n_slots = 0;
        chunk.prediction.step.slots = chunk.slots = paths + first * path_length;
        for (int i = 0; i < n_rows; i++)
            ask(&chunk, &rows[i], tree, sources[rows[i].sentence * predictor->n_members].source,
                decode->apd_max_gram);
        if (!predictor->predict(predictor, &chunk.prediction, err))
            return false;
        for (int i = 0; i < n_rows; i++) {
            rows[i].choices = choices + (first + i) * max_choices;
            take_answer(&rows[i], &chunk.prediction, i, decode->beam);
        }
    }
    return true;
}
