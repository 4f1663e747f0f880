#include "score/errant/align.h"

#include <string.h>

// Cell (i, j) stands for the first i source tokens against the first j corrected ones.
typedef struct {
    const GecErrantPair *pair;
    size_t n_source, n_corrected, row_stride;
    double *costs;
    uint8_t *kinds;
    uint16_t *shuffles; // the fewest last tokens, from 2, that are the same words on both sides; or 0
} Table;

static bool same_text(const GecErrantToken *a, const GecErrantToken *b)
{
    return a->text_id == b->text_id && strcmp(a->text, b->text) == 0;
}

typedef struct {
    uint64_t balance;
    uint32_t diagonal, position; // diagonals count from 1, so an empty slot belongs to none
} Sighting;

static Sighting *sighting_of(Sighting *slots, size_t mask, uint32_t diagonal, uint64_t balance)
{
    size_t slot = balance & mask;
    while (slots[slot].diagonal == diagonal && slots[slot].balance != balance)
        slot = (slot + 1) & mask;
    return &slots[slot];
}

// Along a diagonal, add the source words' ids and subtract the corrected words'. Between two places with
// the same balance, both sides hold the same words. So no cell has to search backwards, which would be cubic.
static bool find_shuffles(Table *table, GecArena *arena, GecError *err)
{
    size_t n_source = table->n_source, n_corrected = table->n_corrected, n_slots = 4;
    while (n_slots < 4 * GEC_MIN(n_source, n_corrected))
        n_slots *= 2;
    Sighting *slots = GEC_NEW(arena, Sighting, n_slots, err);
    if (!slots)
        return false;

    const GecErrantToken *source = table->pair->source.items, *corrected = table->pair->corrected.items;
    for (uint32_t diagonal = 1; diagonal < n_source + n_corrected; diagonal++) {
        size_t i = diagonal < n_source ? n_source - diagonal : 0;
        size_t j = diagonal < n_source ? 0 : diagonal - n_source;
        uint64_t before = 0, balance = source[i++].low_id - corrected[j++].low_id;
        for (uint32_t position = 2; i < n_source && j < n_corrected; position++) {
            *sighting_of(slots, n_slots - 1, diagonal, before) = (Sighting){before, diagonal, position - 2};
            before = balance;
            balance += source[i++].low_id - corrected[j++].low_id;
            const Sighting *last = sighting_of(slots, n_slots - 1, diagonal, balance);
            if (last->diagonal == diagonal)
                table->shuffles[i * table->row_stride + j] = position - last->position;
        }
    }
    return true;
}

// The part of a substitution's cost that does not need the spellings compared.
static double grammar_cost(const GecErrantToken *a, const GecErrantToken *b)
{
    const unsigned open = BIT(UPOS_ADJ) | BIT(UPOS_ADV) | BIT(UPOS_NOUN) | BIT(UPOS_VERB);
    bool both_open = !((BIT(a->upos) | BIT(b->upos)) & ~open);
    return (a->lemma_id == b->lemma_id ? 0 : 0.499) + (a->upos == b->upos ? 0 : both_open ? 0.25 : 0.5);
}

// `n_changes` counts the steps, back along the cell's diagonal, at each of which the cost changed:
// a transposition may not reach past them.
static void fill_cell(Table *table, size_t i, size_t j, size_t n_changes)
{
    const GecErrantToken *a = &table->pair->source.items[i - 1], *b = &table->pair->corrected.items[j - 1];
    size_t cell = i * table->row_stride + j, diagonal_stride = table->row_stride + 1;
    double *costs = table->costs, before = costs[cell - diagonal_stride];
    if (same_text(a, b)) {
        costs[cell] = before;
        table->kinds[cell] = STEP_MATCH;
        return;
    }

    // On ties, each choice gives way to those that follow it here.
    double deletion = costs[cell - table->row_stride] + 1, insertion = costs[cell - 1] + 1;
    double best = GEC_MIN(insertion, deletion);
    GecStepKind kind = insertion <= deletion ? STEP_INSERT : STEP_DELETE;

    double substitution = before;
    if (a->low_id != b->low_id) {
        double grammar = grammar_cost(a, b);
        substitution = before + grammar;
        if (substitution <= best)
            substitution = before + (grammar + gec_indel_distance(a, b, table->pair->row));
    }
    if (substitution <= best) {
        best = substitution;
        kind = STEP_SUBSTITUTE;
    }

    size_t width = table->shuffles[cell];
    if (width && width - 1 <= n_changes) {
        double transposition = costs[cell - width * diagonal_stride] + (double)(width - 1);
        if (transposition <= best) {
            best = transposition;
            kind = STEP_TRANSPOSE;
        }
    }
    costs[cell] = best;
    table->kinds[cell] = kind;
}

static bool fill_table(Table *table, GecArena *arena, GecError *err)
{
    uint16_t *changes = GEC_NEW(arena, uint16_t, table->n_source + table->n_corrected, err); // by diagonal
    if (!changes)
        return false;
    for (size_t j = 1; j <= table->n_corrected; j++) {
        table->costs[j] = (double)j;
        table->kinds[j] = STEP_INSERT;
    }
    for (size_t i = 1; i <= table->n_source; i++) {
        double *row = &table->costs[i * table->row_stride], *row_above = row - table->row_stride;
        row[0] = (double)i;
        table->kinds[i * table->row_stride] = STEP_DELETE;
        for (size_t j = 1; j <= table->n_corrected; j++) {
            uint16_t *n_changes = &changes[table->n_source - i + j];
            fill_cell(table, i, j, *n_changes);
            *n_changes = row[j] == row_above[j - 1] ? 0 : *n_changes + 1;
        }
    }
    return true;
}

static bool trace_back(const Table *table, GecArena *arena, GecAlignment *alignment, GecError *err)
{
    size_t i = table->n_source, j = table->n_corrected;
    GecAlignmentStep *steps = GEC_NEW(arena, GecAlignmentStep, i + j + 1, err);
    if (!steps)
        return false;
    GecAlignmentStep *end = steps + i + j, *step = end;
    *step = (GecAlignmentStep){STEP_MATCH, i, j};
    while (i || j) {
        size_t cell = i * table->row_stride + j;
        GecStepKind kind = table->kinds[cell];
        size_t width = kind == STEP_TRANSPOSE ? table->shuffles[cell] : 1;
        i -= kind == STEP_INSERT ? 0 : width;
        j -= kind == STEP_DELETE ? 0 : width;
        *--step = (GecAlignmentStep){kind, i, j};
    }
    *alignment = (GecAlignment){step, end - step};
    return true;
}

bool gec_errant_align(const GecErrantPair *pair, GecArena *arena, GecAlignment *alignment, GecError *err)
{
    // A common ending always matches. A common beginning need not: "a b" against "a a b" inserts the first.
    size_t i = pair->source.count, j = pair->corrected.count;
    for (; i && j && same_text(&pair->source.items[i - 1], &pair->corrected.items[j - 1]); i--)
        j--;

    size_t n_cells = (i + 1) * (j + 1);
    Table table = {
        .pair = pair,
        .n_source = i,
        .n_corrected = j,
        .row_stride = j + 1,
        .costs = GEC_NEW(arena, double, n_cells, err),
        .kinds = GEC_NEW(arena, uint8_t, n_cells, err),
        .shuffles = GEC_NEW(arena, uint16_t, n_cells, err),
    };
    return table.costs && table.kinds && table.shuffles && (!i || !j || find_shuffles(&table, arena, err)) &&
           fill_table(&table, arena, err) && trace_back(&table, arena, alignment, err);
}
