#include "infer/search/scheduler.h"

#include <stdlib.h>
#include <string.h>

#include "infer/search/draft.h"

enum { MAX_BATCH_PIECES = 4096 }; // bounds the encoders' memory
enum { PIECES_PER_ROW = 5 };      // a usual sentence has 25, and a usual beam 5
enum { SWEEP_BREADTH = 2 };       // all of a sentence's λ values need about this many times the rows of one
enum { PRUNED_WIDTH = 2 };        // the usual rows of a pruned beam, with its draft
enum { DRAFT_ROWS = 18 };         // drafts fill a pass up to this

// A sentence in the batch.
typedef struct {
    const GecSearchSentence *sentence;
    GecBeam *beams;           // [n_lambdas], those still searching first
    int n_beams;              // 0 once it has left the batch
    int depth;                // the pieces that every live hypothesis has
    GEC_LIST(int32_t) drafts; // the last node of each, held
} Active;

typedef struct {
    GecPredictor *predictor;
    const GecSearch *search;
    GecArena *results, *memory, *scratch;
    GecFrontier frontier;
    const GecSearchSentence **waiting; // the next one last
    size_t n_waiting;
    Active *batch; // [max_batch]; the first `batch_size` are the predictor's batch
    int batch_size, max_batch;
    int n_active, n_pieces, max_pieces; // of the sentences that are still searched
    int n_live_rows;                    // about as many as their hypotheses need, without drafts
} Scheduler;

static bool admit(Scheduler *scheduler, Active *active, const GecSearchSentence *sentence, GecError *err)
{
    size_t width = scheduler->search->decode.beam, n_lambdas = scheduler->search->n_lambdas;
    if (!active->beams) {
        GecLive *live = GEC_NEW(scheduler->memory, GecLive, n_lambdas * width, err);
        GecFinished *finished = GEC_NEW(scheduler->memory, GecFinished, n_lambdas * width, err);
        if (!live || !finished || !(active->beams = GEC_NEW(scheduler->memory, GecBeam, n_lambdas, err)))
            return false;
        for (size_t l = 0; l < n_lambdas; l++)
            active->beams[l] = (GecBeam){.live = live + l * width, .finished = finished + l * width};
    }
    GecPrefixTree *tree = &scheduler->frontier.tree;
    int32_t root = gec_prefix_child(tree, GEC_NO_NODE, GEC_ID_END, err), start = root;
    if (root == GEC_NO_NODE)
        return false;
    // Where sentences have a start mark, writing it is no choice.
    active->depth = sentence->source.items[0] == GEC_ID_START;
    if (active->depth) {
        if ((start = gec_draft_follow(tree, root, GEC_ID_START, sentence->source, err)) == GEC_NO_NODE)
            return false;
        gec_prefix_release(tree, root);
    }
    active->sentence = sentence;
    for (int l = 0; l < scheduler->search->n_lambdas; l++) {
        if (sentence->results[l].items)
            continue;
        GecBeam *beam = &active->beams[active->n_beams++];
        *beam = (GecBeam){sentence, l, beam->live, beam->finished, .n_live = 1};
        beam->live[0] = (GecLive){start, 0};
        gec_prefix_hold(tree, start);
    }
    gec_prefix_release(tree, start);
    scheduler->n_active++;
    scheduler->n_pieces += sentence->source.count;
    return true;
}

static bool has_room(const Scheduler *scheduler)
{
    return scheduler->n_waiting && scheduler->n_active < scheduler->max_batch &&
           (!scheduler->n_active ||
            scheduler->n_pieces + scheduler->waiting[scheduler->n_waiting - 1]->source.count <=
                scheduler->max_pieces);
}

// It waits until a quarter of the room is free, so that the encoders' matrix products have many rows too.
static bool refill(Scheduler *scheduler, GecError *err)
{
    if (!has_room(scheduler) || 4 * scheduler->n_active > 3 * scheduler->max_batch ||
        4 * scheduler->n_pieces > 3 * scheduler->max_pieces)
        return true;
    size_t n_members = scheduler->predictor->n_members;
    gec_arena_reset(scheduler->scratch);
    int32_t *kept = GEC_NEW(scheduler->scratch, int32_t, scheduler->n_active, err);
    GecExample *sources = GEC_NEW(scheduler->scratch, GecExample, scheduler->max_batch * n_members, err);
    if (!kept || !sources)
        return false;
    GecDecoderBatch next = {.sources = sources, .kept = kept};
    for (int s = 0; s < scheduler->batch_size; s++) {
        Active active = scheduler->batch[s];
        if (!active.n_beams)
            continue;
        scheduler->batch[s] = scheduler->batch[next.n_kept];
        scheduler->batch[next.n_kept] = active;
        kept[next.n_kept++] = s;
    }
    while (has_room(scheduler)) {
        const GecSearchSentence *sentence = scheduler->waiting[--scheduler->n_waiting];
        memcpy(sources + next.n_sources++ * n_members, sentence->examples, n_members * sizeof *sources);
        if (!admit(scheduler, &scheduler->batch[scheduler->n_active], sentence, err))
            return false;
    }
    scheduler->batch_size = scheduler->n_active;
    return scheduler->predictor->set_batch(scheduler->predictor, &next, err);
}

static int count_live_rows(const Active *active)
{
    return active->n_beams ? active->beams->n_live * GEC_MIN(active->n_beams, SWEEP_BREADTH) : 0;
}

// Pieces to draft for each live hypothesis. One that is alone nearly always accepts the next. Several save a
// pass only if all accept, so they draft only if extra rows are cheap.
static int draft_length(const Scheduler *scheduler, const Active *active)
{
    const GecSearch *search = scheduler->search;
    bool is_alone = active->beams->n_live == 1 && (search->decode.beam == 1 || search->decode.margin > 0);
    if (search->skips_drafts || search->noise > 0 || (!is_alone && !scheduler->predictor->is_memory_bound) ||
        gec_prefix_count(&scheduler->frontier.tree) > scheduler->predictor->max_slots / 2)
        return 0;
    int length = GEC_MAX(DRAFT_ROWS / scheduler->n_live_rows - 1, is_alone);
    return GEC_MIN(length, active->sentence->max_length - active->depth);
}

static bool queue_rows(Scheduler *scheduler, int s, GecError *err)
{
    Active *active = &scheduler->batch[s];
    GecFrontier *frontier = &scheduler->frontier;
    int length = draft_length(scheduler, active);
    for (const GecBeam *beam = active->beams; beam < active->beams + active->n_beams; beam++) {
        for (int h = 0; h < beam->n_live; h++) {
            GecPassRow row = {beam->live[h].node, s, active->sentence->source};
            GecPassRow parent = {frontier->tree.nodes.items[row.node].parent, s, row.source};
            if ((parent.node != GEC_NO_NODE &&
                 !gec_frontier_enqueue(frontier, parent,
                                       err)) || // beams begin after a start mark; the root needs a row too
                !gec_frontier_enqueue(frontier, row, err))
                return false;
            if (!length)
                continue;
            int32_t *last = GEC_PUSH(scheduler->memory, &active->drafts, err);
            if (!last || (*last = gec_draft(frontier, row, length, err)) == GEC_NO_NODE)
                return false;
        }
    }
    return true;
}

static bool can_advance(const Active *active, const GecPrefixTree *tree)
{
    for (const GecBeam *beam = active->beams; beam < active->beams + active->n_beams; beam++)
        for (int h = 0; h < beam->n_live; h++)
            if (!tree->nodes.items[beam->live[h].node].is_queued)
                return false;
    return active->n_beams > 0;
}

static void drop_beam(Scheduler *scheduler, Active *active, int b)
{
    GecBeam dropped = active->beams[b];
    gec_beam_release(&dropped, &scheduler->frontier.tree);
    active->beams[b] = active->beams[--active->n_beams];
    active->beams[active->n_beams] = dropped;
}

// Releases the drafts that the beams have passed. A sentence with no beam left leaves the batch. It is queued
// again if a beam was evicted before it finished.
static void release_finished(Scheduler *scheduler, Active *active)
{
    GecPrefixTree *tree = &scheduler->frontier.tree;
    for (size_t d = active->drafts.count; d-- > 0;) {
        if (active->n_beams && tree->nodes.items[active->drafts.items[d]].depth > active->depth)
            continue;
        gec_prefix_release(tree, active->drafts.items[d]);
        active->drafts.items[d] = active->drafts.items[--active->drafts.count];
    }
    if (active->n_beams)
        return;
    scheduler->n_active--;
    scheduler->n_pieces -= active->sentence->source.count;
    for (int l = 0; l < scheduler->search->n_lambdas; l++) {
        if (!active->sentence->results[l].items) {
            scheduler->waiting[scheduler->n_waiting++] = active->sentence;
            return;
        }
    }
}

// Goes as far as the model's answers reach.
static bool advance(Scheduler *scheduler, Active *active, GecError *err)
{
    for (; can_advance(active, &scheduler->frontier.tree); active->depth++) {
        for (int b = active->n_beams - 1; b >= 0; b--) {
            GecBeam *beam = &active->beams[b];
            if (!gec_beam_advance(beam, &scheduler->frontier, scheduler->search, err))
                return false;
            if (beam->n_live)
                continue;
            if (!gec_beam_report(beam, &scheduler->frontier.tree, scheduler->search->n_best,
                                 scheduler->predictor->is_right_to_left, scheduler->results, err))
                return false;
            drop_beam(scheduler, active, b);
        }
    }
    release_finished(scheduler, active);
    return true;
}

// Drops the youngest beams while the tree is too large, all but one if need be. They start again later, which
// changes no result: beams share work, but never scores.
static void evict(Scheduler *scheduler)
{
    for (int s = scheduler->batch_size - 1; s >= 0; s--) {
        Active *active = &scheduler->batch[s];
        if (gec_prefix_count(&scheduler->frontier.tree) <= scheduler->predictor->max_slots)
            return;
        if (!active->n_beams)
            continue;
        int n_kept = scheduler->n_active > 1 ? 0 : (active->n_beams + 1) / 2;
        while (active->n_beams > n_kept)
            drop_beam(scheduler, active, active->n_beams - 1);
        release_finished(scheduler, active);
        scheduler->max_pieces = GEC_MIN(scheduler->max_pieces, scheduler->n_pieces);
    }
}

static bool step(Scheduler *scheduler, GecError *err)
{
    bool ok = refill(scheduler, err);
    scheduler->n_live_rows = 0;
    for (int s = 0; s < scheduler->batch_size; s++)
        scheduler->n_live_rows += count_live_rows(&scheduler->batch[s]);
    for (int s = 0; ok && s < scheduler->batch_size; s++)
        ok = !scheduler->batch[s].n_beams || queue_rows(scheduler, s, err);
    ok = ok && gec_frontier_predict(&scheduler->frontier, scheduler->predictor, scheduler->scratch, err);
    for (int s = 0; ok && s < scheduler->batch_size; s++)
        ok = !scheduler->batch[s].n_beams || advance(scheduler, &scheduler->batch[s], err);
    if (ok)
        evict(scheduler);
    return ok;
}

// The longest are admitted first, so that the greatest need of memory comes early and the batch drains
// quickly.
static int compare_waiting(const void *left, const void *right)
{
    const GecSearchSentence *a = *(const GecSearchSentence *const *)left,
                            *b = *(const GecSearchSentence *const *)right;
    return a->source.count != b->source.count ? a->source.count - b->source.count : (a < b) - (a > b);
}

static bool open_scheduler(Scheduler *scheduler, const GecSearchSentence *sentences, size_t n_sentences,
                           GecError *err)
{
    const GecSearch *search = scheduler->search;
    const GecPredictor *predictor = scheduler->predictor;
    // Unless a batch is asked for, more sentences than fill one pass would only take memory.
    int width = search->decode.margin > 0 ? GEC_MIN(search->decode.beam, PRUNED_WIDTH) : search->decode.beam;
    int n_rows = width * GEC_MIN(search->n_lambdas, SWEEP_BREADTH);
    int max_batch = search->batch ? search->batch : GEC_MAX(predictor->max_rows / n_rows, 1);
    scheduler->max_batch = (int)GEC_MIN((size_t)GEC_MIN(max_batch, MAX_BATCH_PIECES), n_sentences);
    // Hypotheses share most of their past, so a tree seldom has more branches than this.
    int n_branches = search->decode.beam + search->n_lambdas - 1;
    int max_pieces = search->batch ? MAX_BATCH_PIECES : PIECES_PER_ROW * predictor->max_rows;
    scheduler->max_pieces = GEC_MIN(predictor->max_slots / n_branches, GEC_MIN(max_pieces, MAX_BATCH_PIECES));
    scheduler->frontier = gec_frontier(search, predictor, scheduler->memory);
    if (!(scheduler->batch = GEC_NEW(scheduler->memory, Active, scheduler->max_batch, err)) ||
        !(scheduler->waiting = GEC_NEW(scheduler->memory, const GecSearchSentence *, n_sentences, err)))
        return false;
    for (size_t i = 0; i < n_sentences; i++)
        scheduler->waiting[scheduler->n_waiting++] = &sentences[i];
    qsort((void *)scheduler->waiting, n_sentences, sizeof *scheduler->waiting, compare_waiting);
    return true;
}

bool gec_schedule_search(GecPredictor *predictor, const GecSearch *search, const GecSearchSentence *sentences,
                         size_t n_sentences, GecArena *arena, GecError *err)
{
    Scheduler scheduler = {predictor, search, .results = arena};
    bool ok = (scheduler.memory = gec_arena_new(err)) && (scheduler.scratch = gec_arena_new(err)) &&
              open_scheduler(&scheduler, sentences, n_sentences, err);
    while (ok && (scheduler.n_active || scheduler.n_waiting))
        ok = step(&scheduler, err);
    gec_arena_free(scheduler.scratch);
    gec_arena_free(scheduler.memory);
    return ok;
}
