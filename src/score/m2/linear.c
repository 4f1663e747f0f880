#include "score/m2/linear.h"

#include <limits.h>

// Each outweighs any number of the next.
static const int64_t MATCH_COST = -((int64_t)1 << 44), STEP_COST = 1 << 22, EDIT_COST = 1;

// The best way to a vertex that ends between edits.
typedef struct {
    int64_t cost;
    int from; // where its last edit, or its last kept word, starts
    bool is_edit;
    int next_wanted; // gold insertions before this one are used up at this source position
} Closed;

// The best way to a vertex that ends inside an edit.
typedef struct {
    int64_t cost;
    int from, n_unchanged;
} Open;

typedef struct {
    const GecLattice *lattice;
    int max_unchanged_words;
    Closed *closed; // [vertices]
    Open *open;     // [vertices]
} Walk;

static void offer_closed(Closed *best, Closed way)
{
    if (way.cost < best->cost)
        *best = way;
}

// One open way a vertex is enough: a dearer one saves at most the one edit that the cheapest can start anew.
static void offer_open(const Walk *walk, Open *best, Open way)
{
    if (way.n_unchanged <= walk->max_unchanged_words &&
        (way.cost < best->cost || (way.cost == best->cost && way.n_unchanged < best->n_unchanged)))
        *best = way;
}

static void take_steps_into(const Walk *walk, int to)
{
    const GecVertex *vertex = &walk->lattice->vertices[to];
    Open *open = &walk->open[to];
    for (int step = 0; step < GEC_N_STEPS; step++) {
        int from = vertex->before[step];
        if (from < 0)
            continue;
        bool keeps = gec_step_keeps(vertex, step);
        int64_t cost = walk->closed[from].cost + STEP_COST;
        if (keeps)
            offer_closed(&walk->closed[to], (Closed){.cost = cost, .from = from});
        else
            offer_open(walk, open, (Open){cost + EDIT_COST, from, 0});
        Open going = walk->open[from];
        if (going.cost < INT64_MAX)
            offer_open(walk, open, (Open){going.cost + STEP_COST, going.from, going.n_unchanged + keeps});
    }
    offer_closed(&walk->closed[to], (Closed){.cost = open->cost, .from = open->from, .is_edit = true});
}

// The vertex at (i, j), or -1.
static int find_vertex(const GecLattice *lattice, int i, int j)
{
    int low = lattice->row_starts[i], end = lattice->row_starts[i + 1];
    for (int high = end; low < high;) {
        int middle = (low + high) / 2;
        if (lattice->vertices[middle].j < j)
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && lattice->vertices[low].j == j ? low : -1;
}

// The fewest unchanged words on a way through the lattice between the rewrite's ends, or INT_MAX.
static int fewest_unchanged(const GecLattice *lattice, GecRewrite rewrite, int *counts /* [vertices] */)
{
    const GecVertex *first = &lattice->vertices[rewrite.from], *last = &lattice->vertices[rewrite.to];
    for (int i = first->i; i <= last->i; i++) {
        for (int j = first->j; j <= last->j; j++) {
            int at = find_vertex(lattice, i, j);
            if (at < 0)
                continue;
            const GecVertex *vertex = &lattice->vertices[at];
            counts[at] = at == rewrite.from ? 0 : INT_MAX;
            for (int step = 0; step < GEC_N_STEPS; step++) {
                int from = vertex->before[step];
                if (from >= rewrite.from && lattice->vertices[from].j >= first->j && counts[from] < INT_MAX)
                    counts[at] = GEC_MIN(counts[at], counts[from] + gec_step_keeps(vertex, step));
            }
        }
    }
    return counts[rewrite.to];
}

static void take_matches_into(const Walk *walk, int to, const GecWantedEdit *wanted, int index, int *counts)
{
    const GecLattice *lattice = walk->lattice;
    bool is_insertion = wanted->start == wanted->end;
    for (size_t k = 0; k < wanted->alternatives.count; k++) {
        int n_words = (int)wanted->alternatives.items[k].count;
        int from = find_vertex(lattice, wanted->start, lattice->vertices[to].j - n_words);
        if (from < 0 || from >= to || (is_insertion && walk->closed[from].next_wanted > index) ||
            !gec_rewrite_matches(lattice, (GecRewrite){from, to}, wanted))
            continue;
        int n_unchanged = fewest_unchanged(lattice, (GecRewrite){from, to}, counts);
        bool keeps_all = n_unchanged == n_words && n_words == wanted->end - wanted->start;
        if (n_unchanged <= walk->max_unchanged_words)
            offer_closed(&walk->closed[to], (Closed){walk->closed[from].cost + MATCH_COST, from, !keeps_all,
                                                     is_insertion ? index + 1 : 0});
    }
}

bool gec_linear_best_edits(const GecLattice *lattice, int max_unchanged_words, GecWantedEdits wanted,
                           GecArena *arena, GecRewrites *edits, GecError *err)
{
    *edits = (GecRewrites){0};
    Walk walk = {lattice, max_unchanged_words, GEC_NEW(arena, Closed, lattice->n_vertices, err),
                 GEC_NEW(arena, Open, lattice->n_vertices, err)};
    int *counts = GEC_NEW(arena, int, lattice->n_vertices, err);
    if (!walk.closed || !walk.open || !counts)
        return false;
    walk.open[0].cost = INT64_MAX;
    for (int to = 1; to < lattice->n_vertices; to++) {
        Closed *closed = &walk.closed[to];
        closed->cost = walk.open[to].cost = INT64_MAX;
        take_steps_into(&walk, to);
        if (closed->from >= lattice->row_starts[lattice->vertices[to].i])
            closed->next_wanted = walk.closed[closed->from].next_wanted;
        for (size_t w = 0; w < wanted.count; w++)
            if (wanted.items[w].end == lattice->vertices[to].i)
                take_matches_into(&walk, to, &wanted.items[w], (int)w, counts);
    }
    for (int to = lattice->n_vertices - 1; to > 0; to = walk.closed[to].from) {
        if (!walk.closed[to].is_edit)
            continue;
        GecRewrite *edit = GEC_PUSH(arena, edits, err);
        if (!edit)
            return false;
        *edit = (GecRewrite){walk.closed[to].from, to};
    }
    return true;
}
