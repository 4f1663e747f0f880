#include "score/m2/lattice.h"

#include <string.h>

enum { MAX_CELLS = 1 << 21, N_DISTANCES = 2 };

typedef struct {
    int value;                  // the cost of reaching it; at last, the number of its vertex
    bool is_equal;              // the words before it are the same
    uint8_t steps[N_DISTANCES]; // a bit for each step into it that lies on a cheapest path
} Cell;

enum { ON_PATH = 1 << GEC_N_STEPS };

typedef struct {
    Cell *cells; // [n_rows, width]
    int n_rows, width;
    int offsets[GEC_N_STEPS]; // from a cell back to the one that each step leaves
} Grid;

// Distance 0 charges 1 for a substitution, and distance 1 charges 2.
static void find_cheapest_steps(const Grid *grid, int distance)
{
    for (int i = 0; i < grid->n_rows; i++) {
        Cell *cell = &grid->cells[i * grid->width];
        for (int j = 0; j < grid->width; j++, cell++) {
            if (!i || !j) {
                cell->value = i + j;
                cell->steps[distance] = i ? 1 << GEC_STEP_DELETE : j ? 1 << GEC_STEP_INSERT : 0;
                continue;
            }
            int diagonal = cell[-grid->width - 1].value + (cell->is_equal ? 0 : 1 + distance);
            int deletion = cell[-grid->width].value + 1, insertion = cell[-1].value + 1;
            int cost = cell->value = GEC_MIN(diagonal, GEC_MIN(deletion, insertion));
            cell->steps[distance] = (diagonal == cost) << GEC_STEP_DIAGONAL |
                                    (deletion == cost) << GEC_STEP_DELETE |
                                    (insertion == cost) << GEC_STEP_INSERT;
        }
    }
}

static void keep_steps_that_reach_the_end(const Grid *grid, int distance)
{
    int last = grid->n_rows * grid->width - 1;
    grid->cells[last].steps[distance] |= ON_PATH;
    for (int at = last; at >= 0; at--) {
        uint8_t *steps = &grid->cells[at].steps[distance];
        if (!(*steps & ON_PATH))
            *steps = 0;
        for (int step = 0; *steps && step < GEC_N_STEPS; step++)
            if (*steps >> step & 1)
                grid->cells[at - grid->offsets[step]].steps[distance] |= ON_PATH;
    }
}

static bool is_vertex(const Cell *cell)
{
    return cell->steps[0] | cell->steps[1];
}

static void add_vertex(GecLattice *lattice, const Grid *grid, int i, int j)
{
    Cell *cell = &grid->cells[i * grid->width + j];
    cell->value = lattice->n_vertices++;
    GecVertex *vertex = &lattice->vertices[cell->value];
    *vertex = (GecVertex){.i = i, .j = j, .diagonal_keeps = cell->is_equal};
    for (int step = 0; step < GEC_N_STEPS; step++) {
        vertex->n_finds[step] = (cell->steps[0] >> step & 1) + (cell->steps[1] >> step & 1);
        vertex->before[step] = vertex->n_finds[step] ? cell[-grid->offsets[step]].value : -1;
        vertex->after[step] = -1;
        if (vertex->n_finds[step])
            lattice->vertices[vertex->before[step]].after[step] = cell->value;
    }
}

bool gec_lattice_build(GecWords source, GecWords hypothesis, GecArena *arena, GecLattice *lattice,
                       GecError *err)
{
    size_t n_cells = (source.count + 1) * (hypothesis.count + 1);
    if (n_cells > MAX_CELLS)
        return gec_fail(err,
                        "%zu words against a source of %zu are too many for M2, whose limit is %d for their "
                        "product; give one sentence a line",
                        hypothesis.count, source.count, MAX_CELLS);
    int width = (int)hypothesis.count + 1;
    Grid grid = {GEC_NEW(arena, Cell, n_cells, err), (int)source.count + 1, width, {width + 1, width, 1}};
    if (!grid.cells)
        return false;
    for (int i = 1; i < grid.n_rows; i++) {
        const char *word = source.items[i - 1];
        for (int j = 1; j < width; j++)
            grid.cells[i * width + j].is_equal =
                *word == *hypothesis.items[j - 1] && strcmp(word, hypothesis.items[j - 1]) == 0;
    }
    for (int distance = 0; distance < N_DISTANCES; distance++) {
        find_cheapest_steps(&grid, distance);
        keep_steps_that_reach_the_end(&grid, distance);
    }

    size_t n_vertices = 0;
    for (size_t at = 0; at < n_cells; at++)
        n_vertices += is_vertex(&grid.cells[at]);
    *lattice = (GecLattice){.source = source, .hypothesis = hypothesis};
    if (!(lattice->vertices = GEC_NEW(arena, GecVertex, n_vertices, err)) ||
        !(lattice->row_starts = GEC_NEW(arena, int, grid.n_rows + 1, err)))
        return false;
    for (int i = 0; i < grid.n_rows; i++) {
        for (int j = 0; j < width; j++)
            if (is_vertex(&grid.cells[i * width + j]))
                add_vertex(lattice, &grid, i, j);
        lattice->row_starts[i + 1] = lattice->n_vertices;
    }
    return true;
}

bool gec_rewrite_matches(const GecLattice *lattice, GecRewrite rewrite, const GecWantedEdit *wanted)
{
    const GecVertex *from = &lattice->vertices[rewrite.from], *to = &lattice->vertices[rewrite.to];
    if (from->i != wanted->start || to->i != wanted->end)
        return false;
    for (size_t k = 0; k < wanted->alternatives.count; k++) {
        GecWords words = wanted->alternatives.items[k];
        bool is_same = words.count == (size_t)(to->j - from->j);
        for (size_t w = 0; is_same && w < words.count; w++)
            is_same = strcmp(words.items[w], lattice->hypothesis.items[from->j + w]) == 0;
        if (is_same)
            return true;
    }
    return false;
}
