// The ops that read a distribution over the vocabulary.
#include "backend/reference/internal.h"

static double log_normaliser(GecMatrix logits, int row)
{
    double largest = -INFINITY, total = 0;
    for (int j = 0; j < logits.n_cols; j++)
        largest = fmax(largest, gec_get(logits, row, j));
    for (int j = 0; j < logits.n_cols; j++)
        total += exp(gec_get(logits, row, j) - largest);
    return largest + log(total);
}

// The target is 1 - smoothing on the label, plus smoothing spread evenly over every class.
void gec_reference_cross_entropy(GecDevice *device, const GecCrossEntropy *op)
{
    (void)device;
    int n_classes = op->logits.n_cols;
    for (int i = 0; i < op->logits.n_rows; i++) {
        int label = op->labels[i];
        double normaliser = log_normaliser(op->logits, i);
        for (int j = 0; j < n_classes; j++) {
            double log_prob = gec_get(op->logits, i, j) - normaliser;
            double target = (j == label) * (1.0 - op->smoothing) + (double)op->smoothing / n_classes;
            if (label >= 0)
                op->sums->loss -= target * log_prob;
            if (j == label)
                op->sums->nll -= log_prob;
            if (op->want_gradient)
                gec_put(op->logits, i, j, label >= 0 ? exp(log_prob) - target : 0);
        }
    }
}

// Leaves the log of the members' mean probability in the first member's row.
static void average_members(const GecTopPieces *op, int row, int n_rows)
{
    for (int member = 0; member < op->n_members; member++) {
        int own_row = member * n_rows + row;
        double normaliser = log_normaliser(op->logits, own_row) + log(op->n_members);
        for (int j = 0; j < op->logits.n_cols; j++) {
            double share = gec_get(op->logits, own_row, j) - normaliser;
            double so_far = member ? gec_get(op->logits, row, j) : -INFINITY;
            double high = fmax(share, so_far), low = fmin(share, so_far);
            gec_put(op->logits, row, j, low == -INFINITY ? high : high + log1p(exp(low - high)));
        }
    }
}

static bool ranks_before(const float *log_probs, int a, int b)
{
    return log_probs[a] > log_probs[b] || (log_probs[a] == log_probs[b] && a < b);
}

void gec_reference_top_pieces(GecDevice *device, const GecTopPieces *op)
{
    (void)device;
    int n_rows = op->logits.n_rows / op->n_members;
    for (int i = 0; i < n_rows; i++) {
        average_members(op, i, n_rows);
        const float *log_probs = (float *)op->logits.data + (size_t)i * op->logits.row_stride;
        for (int rank = 0, previous = -1; rank < op->n_top; rank++) {
            int best = -1;
            for (int j = 0; j < op->logits.n_cols; j++)
                if ((previous < 0 || ranks_before(log_probs, previous, j)) &&
                    (best < 0 || ranks_before(log_probs, j, best)))
                    best = j;
            previous = best < 0 ? rank : best; // NaNs have no order, but ids must be real
            op->top_ids[i * op->n_top + rank] = previous;
            op->top_log_probs[i * op->n_top + rank] = log_probs[previous];
        }
        for (int j = i * op->n_asked; j < (i + 1) * op->n_asked; j++)
            op->asked_log_probs[j] = log_probs[op->asked_ids[j]];
    }
}
