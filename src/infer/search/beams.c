#include "infer/search/beams.h"

#include <math.h>
#include <string.h>

#include "infer/search/draft.h"

typedef struct {
    double score;
    int hypothesis; // among the beam's live ones
    GecChoice choice;
} Candidate;

typedef struct {
    Candidate items[2 * GEC_MAX_BEAM]; // best first
    int count, capacity;
} Ranking;

static bool is_better(Candidate a, Candidate b)
{
    if (a.score != b.score)
        return a.score > b.score;
    return a.hypothesis != b.hypothesis ? a.hypothesis < b.hypothesis : a.choice.piece < b.choice.piece;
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

static void rank_candidates(const GecBeam *beam, const GecFrontier *frontier, const GecSearch *search,
                            int depth, Ranking *ranking)
{
    const GecSearchSentence *sentence = beam->sentence;
    bool may_end = depth >= sentence->min_length, may_go_on = depth < sentence->max_length;
    bool is_noisy = search->noise > 0;
    ranking->count = 0;
    ranking->capacity = 2 * search->decode.beam;
    for (int h = 0; h < beam->n_live; h++) {
        const GecPrefix *node = &frontier->tree.nodes.items[beam->live[h].node];
        const GecChoice *choices = gec_frontier_choices(frontier, beam->live[h].node);
        uint64_t key = gec_random_key(sentence->noise_key, (uint64_t)depth * GEC_MAX_BEAM + h);
        for (int i = 0; i < node->n_choices; i++) {
            GecChoice choice = choices[i];
            if (!(choice.piece == GEC_ID_END ? may_end : may_go_on))
                continue;
            double weight = choice.piece == node->aligned ? sentence->lambdas[beam->lambda_index] : 1;
            Candidate candidate = {beam->live[h].score + weight * choice.log_prob, h, choice};
            if (is_noisy)
                candidate.score += search->noise * gec_random_uniform(key, choice.piece);
            if (!offer(ranking, candidate) && i >= node->n_unsorted && !is_noisy)
                break;
        }
    }
}

static void finish(GecBeam *beam, GecFinished finished)
{
    int at = beam->n_finished++;
    for (; at > 0 && finished.score > beam->finished[at - 1].score; at--)
        beam->finished[at] = beam->finished[at - 1];
    beam->finished[at] = finished;
}

// Without noise a score can only fall, so a hypothesis does best by going on, at no cost, to the length cap.
static bool is_hopeless(const GecBeam *beam, const GecSearch *search, double score)
{
    const double rounding = 1e-3; // an ensemble's log-probabilities can be a hair above 0
    return search->noise == 0 && beam->n_finished >= search->n_best && score < -rounding &&
           (score + rounding) / pow(beam->sentence->max_length + 1, search->decode.length_penalty) <
               beam->finished[search->n_best - 1].score;
}

static void drop_distant(Ranking *ranking, double margin)
{
    while (ranking->count && ranking->items[ranking->count - 1].score < ranking->items[0].score - margin)
        ranking->count--;
}

// Once a hypothesis and the best are both back to copying, they have much the same future. So the margin
// narrows with each piece that they copy.
static void drop_settled(GecBeam *beam, GecPrefixTree *tree, double margin)
{
    const GecPrefix *nodes = tree->nodes.items;
    int n_kept = GEC_MIN(beam->n_live, 1);
    for (const GecLive *best = beam->live, *live = best + 1; live < best + beam->n_live; live++) {
        int n_copied = GEC_MIN(nodes[live->node].n_copied, nodes[best->node].n_copied);
        if (live->score < best->score - margin / GEC_MAX(n_copied, 1))
            gec_prefix_release(tree, live->node);
        else
            beam->live[n_kept++] = *live;
    }
    beam->n_live = n_kept;
}

bool gec_beam_advance(GecBeam *beam, GecFrontier *frontier, const GecSearch *search, GecError *err)
{
    GecPrefixTree *tree = &frontier->tree;
    int width = search->decode.beam, depth = tree->nodes.items[beam->live[0].node].depth;
    Ranking ranking;
    rank_candidates(beam, frontier, search, depth, &ranking);
    if (search->decode.margin > 0)
        drop_distant(&ranking, search->decode.margin);
    GecLive parents[GEC_MAX_BEAM];
    int n_parents = beam->n_live;
    memcpy(parents, beam->live, n_parents * sizeof *parents);

    for (int i = 0; i < GEC_MIN(ranking.count, width) && beam->n_finished < width; i++) {
        Candidate end = ranking.items[i];
        if (end.choice.piece != GEC_ID_END)
            continue;
        gec_prefix_hold(tree, parents[end.hypothesis].node);
        finish(beam, (GecFinished){parents[end.hypothesis].node, end.choice.log_prob,
                                   end.score / pow(depth + 1, search->decode.length_penalty)});
    }

    beam->n_live = 0;
    for (int i = 0; i < ranking.count && beam->n_live < width && beam->n_finished < width; i++) {
        Candidate next = ranking.items[i];
        if (next.choice.piece == GEC_ID_END)
            continue;
        // Stop only if the best candidate is hopeless. Worse ones stay, since they may finish and fill the
        // beam.
        if (!beam->n_live && is_hopeless(beam, search, next.score))
            break;
        int32_t node = gec_draft_follow(tree, parents[next.hypothesis].node, next.choice.piece,
                                        beam->sentence->source, err);
        if (node == GEC_NO_NODE)
            return false;
        tree->nodes.items[node].log_prob = next.choice.log_prob;
        beam->live[beam->n_live++] = (GecLive){node, next.score};
    }
    for (int h = 0; h < n_parents; h++)
        gec_prefix_release(tree, parents[h].node);
    if (search->decode.margin > 0)
        drop_settled(beam, tree, search->decode.margin);
    return true;
}

static bool copy_out(const GecPrefix *nodes, GecFinished finished, bool is_right_to_left, GecArena *arena,
                     GecHypothesis *hypothesis, GecError *err)
{
    const GecPrefix *node = &nodes[finished.node];
    int count = node->depth;
    int32_t *pieces = GEC_NEW(arena, int32_t, count, err);
    float *log_probs = GEC_NEW(arena, float, count + 1, err);
    if (!pieces || !log_probs)
        return false;
    log_probs[count] = finished.end_log_prob;
    for (int at = count - 1; at >= 0; at--, node = &nodes[node->parent]) {
        pieces[at] = node->piece;
        log_probs[at] = node->log_prob;
    }
    *hypothesis = (GecHypothesis){{pieces, count}, log_probs, finished.score, false};
    if (!is_right_to_left)
        return true;
    gec_reverse_pieces(hypothesis->pieces);
    for (int first = count && pieces[0] == GEC_ID_START, last = count - 1; first < last; first++, last--) {
        float log_prob = log_probs[first];
        log_probs[first] = log_probs[last];
        log_probs[last] = log_prob;
    }
    return true;
}

bool gec_beam_report(const GecBeam *beam, const GecPrefixTree *tree, int n_best, bool is_right_to_left,
                     GecArena *arena, GecError *err)
{
    GecHypotheses *result = &beam->sentence->results[beam->lambda_index];
    result->count = GEC_MIN(beam->n_finished, n_best);
    if (!(result->items = GEC_NEW(arena, GecHypothesis, result->count, err)))
        return false;
    for (int i = 0; i < result->count; i++) {
        if (!copy_out(tree->nodes.items, beam->finished[i], is_right_to_left, arena, &result->items[i], err))
            return false;
        result->items[i].is_truncated = result->items[i].pieces.count == beam->sentence->max_length;
    }
    return true;
}

void gec_beam_release(GecBeam *beam, GecPrefixTree *tree)
{
    while (beam->n_live)
        gec_prefix_release(tree, beam->live[--beam->n_live].node);
    while (beam->n_finished)
        gec_prefix_release(tree, beam->finished[--beam->n_finished].node);
}
