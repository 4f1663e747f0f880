// Cases for what follows the last layer: the loss, the likeliest pieces and the update.
#include <math.h>

#include "backend/check/cases.h"

static int vocabulary_size(const GecTrial *trial)
{
    int size = (const int[]){33, 2, 1000, 7, 8003, 256, 1}[trial->index % 7];
    return gec_case_rows(trial) > 100 ? GEC_MIN(size, 1000) : size;
}

void gec_case_cross_entropy(GecTrial *trial)
{
    GecLossSums sums = {.loss = 3, .nll = 2};
    GecCrossEntropy op = {.want_gradient = gec_trial_option(trial, 0),
                          .smoothing = gec_trial_option(trial, 1) ? 0.1f : 0};
    op.logits = GEC_MATRIX(trial, "logits", gec_case_rows(trial), vocabulary_size(trial), .spread = 2,
                           .mean = gec_trial_option(trial, 2) ? 90 : 0, .unit = 0.1); // exp(90) overflows
    op.labels = gec_trial_ids(trial, "labels", op.logits.n_rows, -1 - op.logits.n_cols / 4, op.logits.n_cols);
    op.sums = gec_trial_struct(trial, &sums, sizeof sums);
    GEC_TRY_OP(trial, cross_entropy, &op);
    GEC_TRY_OP(trial, download, &sums, op.sums, sizeof sums);
    gec_trial_record(trial, "loss", sums.loss);
    gec_trial_record(trial, "nll", sums.nll);
}

// Logits lie on a grid and all members rank alike, so ties are exact and rounding decides no order.
static float *ranked_logits(GecTrial *trial, int n_members, int count)
{
    float *logits = gec_trial_alloc(trial, (size_t)n_members * count, sizeof *logits);
    for (int i = 0; logits && i < count; i++) {
        float level = gec_draw_below(&trial->random, 200) / 16.0f;
        for (int member = 0; member < n_members; member++)
            logits[member * count + i] = level * (1 + member) + 90 * gec_trial_option(trial, 2);
    }
    return logits;
}

void gec_case_top_pieces(GecTrial *trial)
{
    int n_rows = gec_case_rows(trial), n_pieces = vocabulary_size(trial);
    int n_top = GEC_PICK(trial, 1, 6, 11, GEC_MAX_TOP);
    GecTopPieces op = {.n_members = gec_trial_option(trial, 0) ? 3 : 1,
                       .n_top = GEC_MIN(n_pieces > 1000 && n_rows > 7 ? 11 : n_top, n_pieces),
                       .n_asked = gec_trial_option(trial, 1) ? 3 : 0};
    op.logits = GEC_MATRIX(trial, "logits", op.n_members * n_rows, n_pieces, .is_f32 = true,
                           .values = ranked_logits(trial, op.n_members, n_rows * n_pieces));
    if (!trial->failed) // the op may overwrite them
        trial->buffers.items[trial->buffers.count - 1].contents = GEC_HOLDS_UNCHECKED;
    op.top_ids = gec_trial_ints(trial, "top_ids", NULL, n_rows * op.n_top);
    op.top_log_probs =
        GEC_MATRIX(trial, "top_log_probs", 1, n_rows * op.n_top, .is_f32 = true, .is_output = true).data;
    if (op.n_asked) {
        op.asked_ids = gec_trial_ids(trial, "asked_ids", n_rows * op.n_asked, 0, n_pieces);
        op.asked_log_probs =
            GEC_MATRIX(trial, "asked_log_probs", 1, n_rows * op.n_asked, .is_f32 = true, .is_output = true)
                .data;
    }
    GEC_TRY_OP(trial, top_pieces, &op);
}

static float *adam_buffer(GecTrial *trial, const char *name, int count, float mean, float spread)
{
    return GEC_MATRIX(trial, name, 1, count, .is_f32 = true, .is_dense = true, .mean = mean, .spread = spread,
                      .unit = spread)
        .data;
}

void gec_case_adam(GecTrial *trial)
{
    int count = (const int[]){33, 1, 70001, 0, 1024}[trial->index % 5];
    GecAdamStep step = {.gradient_scale = 0.25f, .step_size = 0.1f, .decay = 0.01f * GEC_PICK(trial, 0, 1)};
    GecAdamOutcome outcome = {.n_refused = 2};
    GecAdam op = {.count = count, .beta1 = 0.9f, .beta2 = 0.98f, .epsilon = 1e-3f};
    op.clip_norm = (const float[]){0, 0.1f, 1000}[trial->index % 3];
    op.weights = adam_buffer(trial, "weights", count, 0, 1);
    op.gradients = adam_buffer(trial, "gradients", count, 0, 1);
    op.m = adam_buffer(trial, "m", count, 0, 0.1f);
    op.v = adam_buffer(trial, "v", count, 0.02f, 0.01f);
    op.step = gec_trial_struct(trial, &step, sizeof step);
    op.outcome = gec_trial_struct(trial, &outcome, sizeof outcome);

    bool is_refused = trial->index >= 15 && count > 0;
    float not_finite = gec_trial_option(trial, 0) ? NAN : INFINITY;
    if (is_refused)
        GEC_TRY_OP(trial, upload, op.gradients + count / 2, &not_finite, sizeof not_finite);
    if (trial->compute_type == GEC_BF16) {
        // It starts as a true copy, since a refused update need not rewrite it.
        bool widens = trial->widens;
        trial->widens = false;
        GecMatrix copy = GEC_MATRIX(trial, "compute_copy", 1, count, .is_dense = true, .is_output = true);
        trial->widens = widens;
        GecCopyRows convert = {.in = gec_matrix(op.weights, 1, count, GEC_F32), .out = copy, .n_rows = 1};
        if (is_refused)
            GEC_TRY_OP(trial, copy_rows, &convert);
        op.compute_copy = copy.data;
    }
    GEC_TRY_OP(trial, adam, &op);
    GEC_TRY_OP(trial, download, &outcome, op.outcome, sizeof outcome);
    gec_trial_record(trial, "gradient_norm", outcome.gradient_norm);
    gec_trial_record(trial, "n_refused", outcome.n_refused);
}
