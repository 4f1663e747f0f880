#include "infer/beams.h"

#include <math.h>

#include "infer/frontier.h"

typedef struct {
    int32_t row; // of the frontier
    double score;
} Live;

typedef struct {
    int32_t node; // held
    float end_log_prob;
    double score; // normalised
} Finished;

typedef struct {
    int sentence;
    double lambda;
    Live *live;
    Finished *finished; // best first
    int n_live, n_finished;
    GecHypotheses *result;
} Beam;

typedef struct {
    double score;
    int hypothesis; // among the beam's live ones
    GecChoice *choice;
} Candidate;

typedef struct {
    Candidate items[2 * GEC_MAX_BEAM]; // best first
    int count, capacity;
} Ranking;

typedef struct {
    const GecSearch *search;
    const GecBeamGroup *group;
    GecArena *results, *memory;
    GecArena *step_memory[2]; // used in turn, since a step reads the paths of the one before
    GecPrefixTree tree;
    GecFrontier frontier, next; // each row holds its node
    Beam *beams;                // those still searching, by sentence
    int n_beams;
    int depth; // the pieces that every live hypothesis has
} Beams;

static bool is_better(Candidate a, Candidate b)
{
    if (a.score != b.score)
        return a.score > b.score;
    return a.hypothesis != b.hypothesis ? a.hypothesis < b.hypothesis : a.choice->piece < b.choice->piece;
}

static bool offer(Ranking *ranking, Candidate candidate)
{
    bool is_full = ranking->count == ranking->capacity;
    if (!isfinite(candidate.score) || (is_full && !is_better(candidate, ranking->items[ranking->count - 1])))
        return false;
    ranking->count += !is_full;
    int at = ranking->count - 1;
    for (; at > 0 && is_better(candidate, ranking->items[at - 1]); at--)
        ranking->items[at] = ranking->items[at - 1];
    ranking->items[at] = candidate;
    return true;
}

static void rank_candidates(const Beams *beams, const Beam *beam, Ranking *ranking)
{
    GecLengthRange length = beams->group->lengths[beam->sentence];
    bool may_end = beams->depth >= length.min, may_go_on = beams->depth < length.max;
    ranking->count = 0;
    ranking->capacity = 2 * beams->search->decode.beam;
    for (int h = 0; h < beam->n_live; h++) {
        const GecFrontierRow *row = &beams->frontier.items[beam->live[h].row];
        for (int i = 0; i < row->n_choices; i++) {
            GecChoice *choice = &row->choices[i];
            if (!(choice->piece == GEC_ID_END ? may_end : may_go_on))
                continue;
            double weight = choice->piece == row->aligned ? beam->lambda : 1;
            Candidate candidate = {beam->live[h].score + weight * choice->log_prob, h, choice};
            if (!offer(ranking, candidate) && i >= row->n_special)
                break;
        }
    }
}

static void finish(Beams *beams, Beam *beam, int32_t node, Candidate end)
{
    double score = end.score / pow(beams->depth + 1, beams->search->decode.length_penalty);
    int at = beam->n_finished++;
    for (; at > 0 && score > beam->finished[at - 1].score; at--)
        beam->finished[at] = beam->finished[at - 1];
    beam->finished[at] = (Finished){node, end.choice->log_prob, score};
    gec_prefix_hold(&beams->tree, node);
}

// Hypotheses that make the same choice after the same prefix share the row, and so the model's work.
static bool grow(Beams *beams, const GecFrontierRow *parent, GecChoice *choice, GecError *err)
{
    if (choice->next_row != GEC_NO_ROW)
        return true;
    choice->next_row = (int32_t)beams->next.count;
    GecFrontierRow *row = GEC_PUSH(beams->memory, &beams->next, err);
    if (!row)
        return false;
    int32_t node =
        gec_prefix_add(&beams->tree, parent->node, choice->piece, choice->log_prob, beams->memory, err);
    *row = (GecFrontierRow){.node = node, .sentence = parent->sentence, .path = parent->path};
    return node != GEC_NO_NODE;
}

static bool advance(Beams *beams, Beam *beam, GecError *err)
{
    int width = beams->search->decode.beam;
    Ranking ranking;
    rank_candidates(beams, beam, &ranking);
    const GecFrontierRow *rows[GEC_MAX_BEAM];
    for (int h = 0; h < beam->n_live; h++)
        rows[h] = &beams->frontier.items[beam->live[h].row];

    for (int i = 0; i < GEC_MIN(ranking.count, width) && beam->n_finished < width; i++)
        if (ranking.items[i].choice->piece == GEC_ID_END)
            finish(beams, beam, rows[ranking.items[i].hypothesis]->node, ranking.items[i]);

    beam->n_live = 0;
    for (int i = 0; i < ranking.count && beam->n_live < width && beam->n_finished < width; i++) {
        Candidate candidate = ranking.items[i];
        if (candidate.choice->piece == GEC_ID_END)
            continue;
        if (!grow(beams, rows[candidate.hypothesis], candidate.choice, err))
            return false;
        beam->live[beam->n_live++] = (Live){candidate.choice->next_row, candidate.score};
    }
    return true;
}

static bool copy_out(const Beams *beams, Finished finished, GecHypothesis *hypothesis, GecError *err)
{
    const GecPrefix *nodes = beams->tree.nodes.items, *node = &nodes[finished.node];
    int count = node->depth;
    int32_t *pieces = GEC_NEW(beams->results, int32_t, count, err);
    float *log_probs = GEC_NEW(beams->results, float, count + 1, err);
    if (!pieces || !log_probs)
        return false;
    log_probs[count] = finished.end_log_prob;
    for (int at = count - 1; at >= 0; at--, node = &nodes[node->parent]) {
        pieces[at] = node->piece;
        log_probs[at] = node->log_prob;
    }
    *hypothesis = (GecHypothesis){{pieces, count}, log_probs, finished.score, false};
    return true;
}

static bool retire(Beams *beams, const Beam *beam, GecError *err)
{
    GecHypotheses *result = beam->result;
    result->count = GEC_MIN(beam->n_finished, GEC_MAX(beams->search->n_best, 1));
    if (!(result->items = GEC_NEW(beams->results, GecHypothesis, result->count, err)))
        return false;
    for (int i = 0; i < result->count; i++) {
        if (!copy_out(beams, beam->finished[i], &result->items[i], err))
            return false;
        result->items[i].is_cut = result->items[i].pieces.count == beams->group->lengths[beam->sentence].max;
    }
    for (int i = 0; i < beam->n_finished; i++)
        gec_prefix_release(&beams->tree, beam->finished[i].node);
    return true;
}

static bool plant(Beams *beams, GecError *err)
{
    const GecBeamGroup *group = beams->group;
    int width = beams->search->decode.beam;
    if (!(beams->beams = GEC_NEW(beams->memory, Beam, (size_t)group->n_sources * group->n_lambdas, err)))
        return false;
    for (int s = 0; s < group->n_sources; s++) {
        int32_t root = gec_prefix_add(&beams->tree, GEC_NO_NODE, GEC_ID_END, 0, beams->memory, err);
        GecFrontierRow *row = GEC_PUSH(beams->memory, &beams->frontier, err);
        if (root == GEC_NO_NODE || !row)
            return false;
        *row = (GecFrontierRow){.node = root, .sentence = s};
        for (int l = group->first_lambda; l < group->first_lambda + group->n_lambdas; l++) {
            Beam *beam = &beams->beams[beams->n_beams++];
            *beam = (Beam){s, beams->search->lambdas[l], .n_live = 1, .result = &group->results[s][l]};
            if (!(beam->live = GEC_NEW(beams->memory, Live, width, err)) ||
                !(beam->finished = GEC_NEW(beams->memory, Finished, width, err)))
                return false;
            beam->live[0].row = s;
        }
    }
    return true;
}

static bool step(Beams *beams, GecPredictor *predictor, GecError *err)
{
    GecArena *step_memory = beams->step_memory[beams->depth % 2];
    gec_arena_reset(step_memory);
    if (!gec_frontier_predict(&beams->frontier, &beams->tree, predictor, beams->group->sources,
                              &beams->search->decode, step_memory, err))
        return false;

    int n_left = 0;
    for (int b = 0; b < beams->n_beams; b++) {
        Beam *beam = &beams->beams[b];
        if (!advance(beams, beam, err))
            return false;
        if (beam->n_live)
            beams->beams[n_left++] = *beam;
        else if (!retire(beams, beam, err))
            return false;
    }
    beams->n_beams = n_left;
    beams->depth++;

    GecFrontier spent = beams->frontier;
    while (spent.count)
        gec_prefix_release(&beams->tree, spent.items[--spent.count].node);
    beams->frontier = beams->next;
    beams->next = spent;
    return true;
}

bool gec_beams_search(GecPredictor *predictor, const GecSearch *search, const GecBeamGroup *group,
                      GecArena *arena, bool *outgrew_memory, GecError *err)
{
    Beams beams = {.search = search, .group = group, .results = arena};
    bool ok = (beams.memory = gec_arena_new(err)) && (beams.step_memory[0] = gec_arena_new(err)) &&
              (beams.step_memory[1] = gec_arena_new(err)) && plant(&beams, err) &&
              predictor->start(predictor, group->sources, group->n_sources, err);
    size_t max_slots = beams.n_beams > 1 ? (size_t)predictor->max_slots : SIZE_MAX;
    while (ok && beams.n_beams && beams.tree.nodes.count <= max_slots)
        ok = step(&beams, predictor, err);
    *outgrew_memory = beams.n_beams > 0;
    gec_arena_free(beams.step_memory[1]);
    gec_arena_free(beams.step_memory[0]);
    gec_arena_free(beams.memory);
    return ok;
}
