#include "score/m2/exact.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

// What each entry of an unmatched edit adds to its arc's length, so that fewer edits win.
static const double EPSILON = 0.001;

typedef struct {
    int from, to;
    unsigned length : 22, n_unchanged : 5; // in steps
    unsigned made_by : GEC_N_STEPS;        // the last steps that made or shortened it; none for a single step
} Arc;

struct GecArcs {
    const GecLattice *lattice;
    GEC_LIST(Arc) arcs; // ordered by `to`, then `from`
    int *first_into;    // [vertices + 1]
    // The official list of arcs. One stands in it once for each time it was found; the order breaks ties.
    int *entries;
    size_t n_entries;
    double *weights;   // [arcs]
    double *distances; // [vertices]
    int *arrivals;     // [vertices]: the last arc of the best path
};

static bool is_keep(const Arc *arc)
{
    return arc->n_unchanged == arc->length;
}

static int step_of(const GecLattice *lattice, const Arc *single)
{
    int step = 0;
    while (lattice->vertices[single->to].before[step] != single->from)
        step++;
    return step;
}

static int n_entries_of(const GecLattice *lattice, const Arc *arc)
{
    if (arc->made_by)
        return __builtin_popcount(arc->made_by);
    return lattice->vertices[arc->to].n_finds[step_of(lattice, arc)];
}

// The arcs into the vertex that a step leaves, which that step may extend. `next` is `end` for that vertex
// itself, which gives the single step, and past `end` when nothing is left.
typedef struct {
    int vertex, next, end;
} Feeder;

static int next_origin(const GecArcs *graph, const Feeder *feeder)
{
    if (feeder->next < feeder->end)
        return graph->arcs.items[feeder->next].from;
    return feeder->next == feeder->end ? feeder->vertex : INT_MAX;
}

// Returns an arc of length 0 if every way from `from` passes too many unchanged words.
static Arc merge_ways(const GecArcs *graph, Feeder *feeders, int from, int to, unsigned max_unchanged_words)
{
    Arc arc = {.from = from, .to = to};
    for (int step = 0; step < GEC_N_STEPS; step++) {
        Feeder *feeder = &feeders[step];
        if (next_origin(graph, feeder) != from)
            continue;
        bool keeps = gec_step_keeps(&graph->lattice->vertices[to], step);
        if (feeder->next++ == feeder->end) {
            arc = (Arc){from, to, .length = 1, .n_unchanged = keeps};
            continue;
        }
        const Arc *way = &graph->arcs.items[feeder->next - 1];
        unsigned length = way->length + 1, n_unchanged = way->n_unchanged + keeps;
        if ((!arc.length || length < arc.length) && n_unchanged <= max_unchanged_words)
            arc = (Arc){from, to, length, n_unchanged, arc.made_by | 1u << step};
    }
    return arc;
}

static bool add_arcs_into(GecArcs *graph, int to, int max_unchanged_words, GecArena *arena, GecError *err)
{
    Feeder feeders[GEC_N_STEPS];
    for (int step = 0; step < GEC_N_STEPS; step++) {
        int vertex = graph->lattice->vertices[to].before[step];
        feeders[step] = vertex < 0
                            ? (Feeder){.next = 1}
                            : (Feeder){vertex, graph->first_into[vertex], graph->first_into[vertex + 1]};
    }
    for (;;) {
        int from = INT_MAX;
        for (int step = 0; step < GEC_N_STEPS; step++)
            from = GEC_MIN(from, next_origin(graph, &feeders[step]));
        if (from == INT_MAX)
            return true;
        Arc arc = merge_ways(graph, feeders, from, to, max_unchanged_words);
        if (!arc.length)
            continue;
        Arc *slot = GEC_PUSH(arena, &graph->arcs, err);
        if (!slot)
            return false;
        *slot = arc;
    }
}

// Moves *cursor along the arcs into `to` until it is at the one from `from`, and says if there is one.
static bool seek(const GecArcs *graph, int from, int to, int *cursor)
{
    int end = graph->first_into[to + 1];
    while (*cursor < end && graph->arcs.items[*cursor].from < from)
        ++*cursor;
    return *cursor < end && graph->arcs.items[*cursor].from == from;
}

static void list_single_steps(GecArcs *graph)
{
    const GecVertex *vertices = graph->lattice->vertices;
    for (int from = 0; from < graph->lattice->n_vertices; from++) {
        for (int step = GEC_N_STEPS - 1; step >= 0; step--) {
            int to = vertices[from].after[step];
            if (to < 0)
                continue;
            int arc = graph->first_into[to];
            seek(graph, from, to, &arc);
            for (int n = 0; n < vertices[to].n_finds[step]; n++)
                graph->entries[graph->n_entries++] = arc;
        }
    }
}

// In the order of the last vertex passed, then of the first and of the end. The official scorer then
// deletes the arcs that only keep words, from the list that it is walking, and so overlooks the entry after
// each deletion.
static void list_longer_arcs(GecArcs *graph)
{
    bool has_just_deleted = false;
    for (int middle = 0; middle < graph->lattice->n_vertices; middle++) {
        const int *after = graph->lattice->vertices[middle].after;
        int cursors[GEC_N_STEPS];
        for (int step = 0; step < GEC_N_STEPS; step++)
            cursors[step] = after[step] < 0 ? 0 : graph->first_into[after[step]];
        for (int way = graph->first_into[middle]; way < graph->first_into[middle + 1]; way++) {
            for (int step = GEC_N_STEPS - 1; step >= 0; step--) {
                if (after[step] < 0 || !seek(graph, graph->arcs.items[way].from, after[step], &cursors[step]))
                    continue;
                const Arc *arc = &graph->arcs.items[cursors[step]];
                if (!(arc->made_by >> step & 1))
                    continue;
                has_just_deleted = is_keep(arc) && !has_just_deleted;
                if (!has_just_deleted)
                    graph->entries[graph->n_entries++] = cursors[step];
            }
        }
    }
}

bool gec_arcs_build(const GecLattice *lattice, int max_unchanged_words, GecArena *arena, GecArcs **arcs,
                    GecError *err)
{
    *arcs = NULL;
    GecArcs *graph = GEC_NEW(arena, GecArcs, 1, err);
    if (!graph || !(graph->first_into = GEC_NEW(arena, int, lattice->n_vertices + 1, err)))
        return false;
    graph->lattice = lattice;
    for (int to = 0; to < lattice->n_vertices; to++) {
        if (!add_arcs_into(graph, to, max_unchanged_words, arena, err))
            return false;
        if (graph->arcs.count > GEC_MAX_ARCS)
            return true;
        graph->first_into[to + 1] = (int)graph->arcs.count;
    }

    size_t most_entries = 0;
    for (size_t a = 0; a < graph->arcs.count; a++)
        most_entries += n_entries_of(lattice, &graph->arcs.items[a]);
    if (!(graph->entries = GEC_NEW(arena, int, most_entries, err)) ||
        !(graph->weights = GEC_NEW(arena, double, graph->arcs.count, err)) ||
        !(graph->distances = GEC_NEW(arena, double, lattice->n_vertices, err)) ||
        !(graph->arrivals = GEC_NEW(arena, int, lattice->n_vertices, err)))
        return false;
    list_single_steps(graph);
    list_longer_arcs(graph);
    *arcs = graph;
    return true;
}

static bool arc_matches(const GecArcs *graph, int arc, const GecWantedEdit *wanted)
{
    const Arc *ends = &graph->arcs.items[arc];
    return gec_rewrite_matches(graph->lattice, (GecRewrite){ends->from, ends->to}, wanted);
}

static int first_arc_into_row(const GecArcs *graph, int i)
{
    return graph->first_into[graph->lattice->row_starts[i]];
}

typedef struct {
    int arc, from, to;
} Insertion;

typedef GEC_LIST(Insertion) Insertions;

static int by_vertices(const void *left, const void *right)
{
    const Insertion *a = left, *b = right;
    return a->from != b->from ? a->from - b->from : a->to - b->to;
}

// One for each entry that inserts before source word `i`.
static bool list_insertions(const GecArcs *graph, int i, GecArena *arena, Insertions *list, GecError *err)
{
    *list = (Insertions){0};
    for (int a = first_arc_into_row(graph, i); a < first_arc_into_row(graph, i + 1); a++) {
        const Arc *arc = &graph->arcs.items[a];
        if (arc->from < graph->lattice->row_starts[i])
            continue;
        for (int n = n_entries_of(graph->lattice, arc); n > 0; n--) {
            Insertion *slot = GEC_PUSH(arena, list, err);
            if (!slot)
                return false;
            *slot = (Insertion){a, arc->from, arc->to};
        }
    }
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, by_vertices);
    return true;
}

// The first of the open gold edits that the arc matches, looking from one end; or -1.
static int find_open_match(const GecArcs *graph, int arc, GecWantedEdits wanted, int first_open,
                           int last_open, bool from_left)
{
    for (int n = 0; n <= last_open - first_open; n++) {
        int at = from_left ? first_open + n : last_open - n;
        if (arc_matches(graph, arc, &wanted.items[at]))
            return at;
    }
    return -1;
}

// A gold insertion may reward only one arc. The entries are tried from both ends in turn; after a match,
// that end moves on to an entry that joins the matched one.
static void weigh_insertions(GecArcs *graph, Insertions list, GecWantedEdits wanted)
{
    const Insertion *entries = list.items;
    int count = (int)list.count, first_open = 0, last_open = (int)wanted.count - 1;
    for (int k = 0; k < count; k++)
        graph->weights[entries[k].arc] = graph->arcs.items[entries[k].arc].length;

    for (int left = 0, right = count - 1, at = 0; left <= right;) {
        bool is_left = at == left;
        const Insertion *entry = &entries[at];
        int match = find_open_match(graph, entry->arc, wanted, first_open, last_open, is_left);
        if (match < 0) {
            graph->weights[entry->arc] += EPSILON;
            left += is_left;
            right -= !is_left;
            at = is_left ? right : left;
            continue;
        }
        graph->weights[entry->arc] = -(double)graph->n_entries;
        if (is_left) {
            first_open = match + 1;
            for (left++; left < count && entries[left].from != entry->to; left++)
                graph->weights[entries[left].arc] += EPSILON;
        } else {
            last_open = match - 1;
            for (right--; right >= 0 && entries[right].to != entry->from; right--)
                graph->weights[entries[right].arc] += EPSILON;
        }
        at = is_left ? left : right;
    }
}

static bool weigh(GecArcs *graph, GecWantedEdits wanted, GecArena *arena, GecError *err)
{
    for (size_t a = 0; a < graph->arcs.count; a++)
        graph->weights[a] = graph->arcs.items[a].length;
    for (size_t e = 0; e < graph->n_entries; e++)
        if (!is_keep(&graph->arcs.items[graph->entries[e]]))
            graph->weights[graph->entries[e]] += EPSILON;

    bool *is_row_weighed = GEC_NEW(arena, bool, graph->lattice->source.count + 1, err);
    if (!is_row_weighed)
        return false;
    for (size_t w = 0; w < wanted.count; w++) {
        const GecWantedEdit *edit = &wanted.items[w];
        if (edit->start != edit->end) {
            for (int a = first_arc_into_row(graph, edit->end); a < first_arc_into_row(graph, edit->end + 1);
                 a++)
                if (arc_matches(graph, a, edit))
                    graph->weights[a] = -(double)graph->n_entries;
        } else if (!is_row_weighed[edit->start]) {
            is_row_weighed[edit->start] = true;
            Insertions list;
            if (!list_insertions(graph, edit->start, arena, &list, err))
                return false;
            weigh_insertions(graph, list, wanted);
        }
    }
    return true;
}

// Bellman-Ford: of two equally cheap paths, the one that it finds first stays.
static void find_cheapest_paths(GecArcs *graph)
{
    double *distances = graph->distances;
    for (int vertex = 0; vertex < graph->lattice->n_vertices; vertex++)
        distances[vertex] = vertex ? INFINITY : 0;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t e = 0; e < graph->n_entries; e++) {
            int a = graph->entries[e];
            const Arc *arc = &graph->arcs.items[a];
            double distance = distances[arc->from] + graph->weights[a];
            if (distance < distances[arc->to]) {
                distances[arc->to] = distance;
                graph->arrivals[arc->to] = a;
                has_changed = true;
            }
        }
    }
}

bool gec_exact_best_edits(GecArcs *arcs, GecWantedEdits wanted, GecArena *arena, GecRewrites *edits,
                          GecError *err)
{
    *edits = (GecRewrites){0};
    if (!weigh(arcs, wanted, arena, err))
        return false;
    find_cheapest_paths(arcs);
    for (int vertex = arcs->lattice->n_vertices - 1; vertex > 0;) {
        const Arc *arc = &arcs->arcs.items[arcs->arrivals[vertex]];
        vertex = arc->from;
        if (is_keep(arc))
            continue;
        GecRewrite *edit = GEC_PUSH(arena, edits, err);
        if (!edit)
            return false;
        *edit = (GecRewrite){arc->from, arc->to};
    }
    return true;
}
