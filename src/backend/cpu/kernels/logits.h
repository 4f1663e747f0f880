// The ops that read a distribution over the vocabulary.
#pragma once

#include "backend/cpu/kernels/vector.h"

typedef struct {
    const GecCrossEntropy *op;
    GecLossSums *sums; // by part
} LossJob;

static float sum_below(const float *row, int count, float largest)
{
    Vec total = {0};
    for (int j = 0; j < count; j += LANES)
        total += fill_past(largest - load(row + j, count - j), count - j, 0);
    return sum_lanes(total);
}

static void add_row_loss(const GecCrossEntropy *op, float *row, int label, GecLossSums *sums)
{
    int count = op->logits.n_cols;
    float largest = largest_of(row, count), label_gap = largest - row[label];
    float mean_gap = op->smoothing != 0 ? sum_below(row, count, largest) / count : 0;
    float total = sum_exponentials(row, count, largest, op->want_gradient ? row : NULL);
    double log_total = logf(total);
    sums->nll += log_total + label_gap;
    sums->loss += log_total + (1.0 - op->smoothing) * label_gap + (double)op->smoothing * mean_gap;
    if (!op->want_gradient)
        return;
    Vec normaliser = splat(1 / total), minus_target = splat(-op->smoothing / count);
    for (int j = 0; j < count; j += LANES)
        store(row + j, multiply_add(load(row + j, count - j), normaliser, minus_target), count - j);
    row[label] -= 1 - op->smoothing;
}

static void cross_entropy_part(const void *job, GecWorkPart part)
{
    const LossJob *loss = job;
    const GecCrossEntropy *op = loss->op;
    GecLossSums sums = {0};
    for (int i = part.first; i < part.end; i++)
        if (op->labels[i] >= 0)
            add_row_loss(op, row_of(op->logits, i), op->labels[i], &sums);
        else if (op->want_gradient)
            memset(row_of(op->logits, i), 0, op->logits.n_cols * sizeof(float));
    loss->sums[part.index] = sums;
}

static void cross_entropy(GecDevice *device, const GecCrossEntropy *op)
{
    GecLossSums sums[GEC_CPU_MAX_PARTS] = {0};
    int n_parts = gec_cpu_count_parts(op->logits.n_rows, 2 * (size_t)op->logits.n_cols);
    gec_cpu_run_parts(device, cross_entropy_part, &(LossJob){op, sums}, op->logits.n_rows, n_parts);
    for (int i = 0; i < n_parts; i++) {
        op->sums->loss += sums[i].loss;
        op->sums->nll += sums[i].nll;
    }
}

// log(exp(a) + exp(b)), by log(1 + e) = 2 artanh(e / (2 + e)).
INLINE Vec log_add(Vec a, Vec b)
{
    static const float series[] = {2 / 13.f, 2 / 11.f, 2 / 9.f, 2 / 7.f, 2 / 5.f, 2 / 3.f, 2};
    Vec high = larger(a, b), low = -larger(-a, -b);
    Vec e = only_where(low > -INFINITY, exponential(low - high)), z = e / (2 + e);
    return multiply_add(z, polynomial(z * z, series, GEC_COUNT(series)), high);
}

// Leaves the log of the members' mean probability in the first member's row.
static void average_members(const GecTopPieces *op, int row)
{
    int count = op->logits.n_cols, n_rows = op->logits.n_rows / op->n_members;
    float *mean = row_of(op->logits, row);
    for (int member = 0; member < op->n_members; member++) {
        const float *own = row_of(op->logits, member * n_rows + row);
        float largest = largest_of(own, count);
        float log_total = logf(sum_exponentials(own, count, largest, NULL) * op->n_members);
        for (int j = 0; j < count; j += LANES) {
            Vec share = load(own + j, count - j) - largest - log_total;
            store(mean + j, member ? log_add(load(mean + j, count - j), share) : share, count - j);
        }
    }
}

// Into a sorted list whose place `last` is free. Pieces come in the order of their ids, which settles ties.
INLINE void insert_piece(int32_t *ids, float *log_probs, int last, int id, float log_prob)
{
    for (; last > 0 && log_probs[last - 1] < log_prob; last--) {
        ids[last] = ids[last - 1];
        log_probs[last] = log_probs[last - 1];
    }
    ids[last] = id;
    log_probs[last] = log_prob;
}

typedef struct {
    float largest;
    float floor; // the top pieces are all above it, unless it is minus infinity
} Bounds;

// One pass keeps the maxima of a few dozen interleaved groups. If n of those lie above a floor, so do the
// n best pieces, and the search for them can skip nearly everything.
static Bounds find_bounds(const float *row, int count, int n_top)
{
    enum { N_VECTORS = 4, STRIDE = N_VECTORS * LANES };
    Vec maxima[N_VECTORS];
    UNROLLED
    for (int i = 0; i < N_VECTORS; i++)
        maxima[i] = splat(-INFINITY);
    int n_whole = count / STRIDE * STRIDE;
    for (int j = 0; j < n_whole; j += STRIDE) {
        UNROLLED
        for (int i = 0; i < N_VECTORS; i++)
            maxima[i] = larger(load(row + j + i * LANES, LANES), maxima[i]);
    }
    Bounds bounds = {largest_of(row + n_whole, count - n_whole), INFINITY};
    for (int n_above = 0; n_above <= n_top && bounds.floor > -INFINITY; n_above++) {
        Vec best = splat(-INFINITY);
        UNROLLED
        for (int i = 0; i < N_VECTORS; i++)
            best = larger(best, n_above ? choose(maxima[i] < bounds.floor, maxima[i], best) : maxima[i]);
        bounds.floor = largest_lane(best);
        bounds.largest = GEC_MAX(bounds.largest, bounds.floor);
    }
    return bounds;
}

static void find_top(const float *row, int count, float floor, int n_top, int32_t *ids, float *scores)
{
    for (int j = 0; j < n_top; j++)
        insert_piece(ids, scores, j, j, row[j]);
    float bar = GEC_MAX(floor, scores[n_top - 1]);
    for (int first = 0; first < count; first += LANES) {
        if (__builtin_expect(first + LANES <= count && !any_above(load(row + first, LANES), splat(bar)), 1))
            continue;
        for (int j = GEC_MAX(first, n_top); j < GEC_MIN(first + LANES, count); j++)
            if (row[j] > bar) {
                insert_piece(ids, scores, n_top - 1, j, row[j]);
                bar = GEC_MAX(floor, scores[n_top - 1]);
            }
    }
}

// A single member's logits are only read: just the pieces that are handed back get normalised.
static void top_pieces_part(const void *job, GecWorkPart part)
{
    const GecTopPieces *op = job;
    int count = op->logits.n_cols;
    for (int i = part.first; i < part.end; i++) {
        if (op->n_members > 1)
            average_members(op, i);
        const float *row = row_of(op->logits, i);
        Bounds bounds = find_bounds(row, count, op->n_top);
        float shift = op->n_members > 1 ? 0 : bounds.largest;
        float log_total = op->n_members > 1 ? 0 : logf(sum_exponentials(row, count, shift, NULL));
        if (op->n_top)
            find_top(row, count, bounds.floor, op->n_top, op->top_ids + i * op->n_top,
                     op->top_log_probs + i * op->n_top);
        for (int j = i * op->n_top; j < (i + 1) * op->n_top; j++)
            op->top_log_probs[j] = op->top_log_probs[j] - shift - log_total;
        for (int j = i * op->n_asked; j < (i + 1) * op->n_asked; j++)
            op->asked_log_probs[j] = row[op->asked_ids[j]] - shift - log_total;
    }
}

static void top_pieces(GecDevice *device, const GecTopPieces *op)
{
    gec_cpu_run(device, top_pieces_part, op, op->logits.n_rows / op->n_members,
                2 * (size_t)op->logits.n_cols * op->n_members);
}
