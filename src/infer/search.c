#include "infer/search.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "infer/beams.h"

enum { MAX_GROUP_PIECES = 4096 }; // bounds the encoders' memory

typedef struct {
    int n_pieces;
    size_t index;
} Ranked;

int gec_length_cap(const GecDecodeSettings *decode, int n_source_pieces)
{
    double cap = decode->max_length_a * n_source_pieces + decode->max_length_b;
    return (int)GEC_MAX(1, GEC_MIN(cap, GEC_MAX_PIECES - 1));
}

// Longest first, so that the first group meets the greatest need of memory.
static int compare_ranked(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    return a->n_pieces != b->n_pieces ? b->n_pieces - a->n_pieces
                                      : (a->index > b->index) - (a->index < b->index);
}

// Lays all the sources out as one group, sorted by length.
static bool sort_sources(GecBeamGroup *all, int n_members, const GecSearch *search, const GecExample *sources,
                         const int *forced_lengths, GecHypotheses *results, GecArena *arena, GecError *err)
{
    size_t count = all->n_sources;
    Ranked *order = GEC_NEW(arena, Ranked, count, err);
    GecExample *sorted = GEC_NEW(arena, GecExample, count * n_members, err);
    GecLengthRange *lengths = GEC_NEW(arena, GecLengthRange, count, err);
    GecHypotheses **lists = GEC_NEW(arena, GecHypotheses *, count, err);
    if (!order || !sorted || !lengths || !lists)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = (Ranked){sources[i * n_members].source.count, i};
    qsort(order, count, sizeof *order, compare_ranked);

    for (size_t i = 0; i < count; i++) {
        size_t from = order[i].index;
        memcpy(&sorted[i * n_members], &sources[from * n_members], n_members * sizeof *sorted);
        lists[i] = results + from * search->n_lambdas;
        lengths[i] = (GecLengthRange){1, gec_length_cap(&search->decode, order[i].n_pieces - 1)};
        if (forced_lengths) {
            assert(forced_lengths[from] >= 1 && forced_lengths[from] <= GEC_MAX_PIECES);
            lengths[i].min = lengths[i].max = forced_lengths[from] - 1;
        }
    }
    all->sources = sorted;
    all->lengths = lengths;
    all->results = lists;
    return true;
}

static GecBeamGroup slice(GecBeamGroup group, int first, int count, int n_members)
{
    group.sources += (size_t)first * n_members;
    group.lengths += first;
    group.results += first;
    group.n_sources = count;
    return group;
}

// Halving changes no result: beams share work, but never scores.
static bool search_within_memory(GecPredictor *predictor, const GecSearch *search, GecBeamGroup group,
                                 GecArena *arena, GecError *err)
{
    bool outgrew_memory;
    if (!gec_beams_search(predictor, search, &group, arena, &outgrew_memory, err))
        return false;
    if (!outgrew_memory)
        return true;

    GecBeamGroup first = group, second = group;
    if (group.n_sources > 1) {
        first.n_sources /= 2;
        second = slice(group, first.n_sources, group.n_sources - first.n_sources, predictor->n_members);
    } else {
        first.n_lambdas /= 2;
        second.first_lambda += first.n_lambdas;
        second.n_lambdas -= first.n_lambdas;
    }
    return search_within_memory(predictor, search, first, arena, err) &&
           search_within_memory(predictor, search, second, arena, err);
}

static bool search_in_groups(GecPredictor *predictor, const GecSearch *search, GecBeamGroup all,
                             GecArena *arena, GecError *err)
{
    // Hypotheses share most of their past, so a tree seldom has more branches than this.
    int n_branches = search->decode.beam + search->n_lambdas - 1;
    int max_pieces = GEC_MIN(predictor->max_slots / n_branches, MAX_GROUP_PIECES);
    int max_sources = search->batch ? search->batch : all.n_sources;
    size_t n_members = predictor->n_members;
    double total = 0, done = 0;
    for (int i = 0; i < all.n_sources; i++)
        total += all.sources[i * n_members].source.count;
    gec_progress_set_total(search->progress, total);

    for (int first = 0, end = 0; first < all.n_sources; first = end) {
        int n_pieces = 0;
        do
            n_pieces += all.sources[end++ * n_members].source.count;
        while (end < all.n_sources && end - first < max_sources &&
               n_pieces + all.sources[end * n_members].source.count <= max_pieces);
        if (!search_within_memory(predictor, search, slice(all, first, end - first, predictor->n_members),
                                  arena, err))
            return false;
        gec_progress_update(search->progress, done += n_pieces, NULL);
    }
    return true;
}

GecHypotheses *gec_search(GecPredictor *predictor, const GecSearch *search, const GecExample *sources,
                          size_t n_sources, const int *forced_lengths, GecArena *arena, GecError *err)
{
    if (search->decode.beam < 1 || search->decode.beam > GEC_MAX_BEAM) {
        gec_error_set(err, "the beam must be from 1 to %d, not %d", GEC_MAX_BEAM, search->decode.beam);
        return NULL;
    }
    GecBeamGroup all = {.n_sources = (int)n_sources, .n_lambdas = search->n_lambdas};
    GecHypotheses *results = GEC_NEW(arena, GecHypotheses, n_sources * search->n_lambdas, err);
    GecArena *scratch = gec_arena_new(err);
    bool ok =
        results && scratch &&
        sort_sources(&all, predictor->n_members, search, sources, forced_lengths, results, scratch, err) &&
        search_in_groups(predictor, search, all, arena, err);
    gec_arena_free(scratch);
    return ok ? results : NULL;
}
