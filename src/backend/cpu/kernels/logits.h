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

static void cross_entropy_part(const void *job, GecPart part)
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

static void find_top(const float *row, int count, int n_top, int32_t *ids, float *log_probs)
{
    for (int j = 0; j < n_top; j++)
        insert_piece(ids, log_probs, j, j, row[j]);
    const float *worst = &log_probs[n_top - 1];
    for (int first = n_top; first < count; first += LANES) {
        if (first + LANES <= count && !any_above(load(row + first, LANES), splat(*worst)))
            continue;
        for (int j = first; j < GEC_MIN(first + LANES, count); j++)
            if (row[j] > *worst)
                insert_piece(ids, log_probs, n_top - 1, j, row[j]);
    }
}

static void top_pieces_part(const void *job, GecPart part)
{
    const GecTopPieces *op = job;
    for (int i = part.first; i < part.end; i++) {
        average_members(op, i);
        const float *row = row_of(op->logits, i);
        if (op->n_top)
            find_top(row, op->logits.n_cols, op->n_top, op->top_ids + i * op->n_top,
                     op->top_log_probs + i * op->n_top);
        for (int j = i * op->n_asked; j < (i + 1) * op->n_asked; j++)
            op->asked_log_probs[j] = row[op->asked_ids[j]];
    }
}

static void top_pieces(GecDevice *device, const GecTopPieces *op)
{
    gec_cpu_run(device, top_pieces_part, op, op->logits.n_rows / op->n_members,
                2 * (size_t)op->logits.n_cols * op->n_members);
}
