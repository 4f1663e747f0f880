// Cases for embeddings, activations and layer norm.
#include <math.h>

#include "backend/check/cases.h"

void gec_case_clear(GecTrial *trial)
{
    int count = gec_case_rows(trial);
    int32_t *memory = gec_trial_ints(trial, "memory", NULL, count);
    GEC_TRY_OP(trial, clear, memory, count * sizeof *memory);
}

void gec_case_add_column_sums(GecTrial *trial)
{
    GecMatrix x = GEC_MATRIX(trial, "x", gec_case_rows(trial), gec_case_width(trial));
    GecMatrix sums = GEC_MATRIX(trial, "sums", 1, x.n_cols, .is_f32 = true);
    GEC_TRY_OP(trial, add_column_sums, &(GecColumnSums){x, sums});
}

static int32_t *distinct_rows(GecTrial *trial, int count, int bound)
{
    int32_t *rows = gec_trial_alloc(trial, bound, sizeof *rows);
    for (int i = 0; rows && i < bound; i++) {
        size_t other = gec_draw_below(&trial->random, i + 1);
        rows[i] = rows[other];
        rows[other] = i;
    }
    return gec_trial_ints(trial, "out_rows", rows, count);
}

void gec_case_copy_rows(GecTrial *trial)
{
    int n_rows = gec_case_rows(trial), width = gec_case_width(trial), n_stored = n_rows + 3;
    bool gathers = gec_trial_option(trial, 0), scatters = gec_trial_option(trial, 1);
    int types = trial->index / 16; // the four pairs of types, then in place
    GecCopyRows op = {
        .n_rows = n_rows, .accumulate = gec_trial_option(trial, 2), .weight = trial->index % 3 ? 0 : 0.75f};
    op.dropout = gec_trial_dropout(trial, gec_trial_option(trial, 3));
    op.in =
        GEC_MATRIX(trial, "in", n_stored, width, .is_bf16 = types & 1, .is_f32 = types == 0 || types == 2);
    op.out = types == 4 && !gathers && !scatters
                 ? op.in
                 : GEC_MATRIX(trial, "out", n_stored, width, .is_bf16 = types & 2, .is_f32 = types < 2,
                              .is_output = !op.accumulate);
    op.in_rows = gathers ? gec_trial_ids(trial, "in_rows", n_rows, 0, n_stored) : NULL;
    op.out_rows = scatters ? distinct_rows(trial, n_rows, n_stored) : NULL;
    GEC_TRY_OP(trial, copy_rows, &op);
}

static GecEmbed embed_arguments(GecTrial *trial, bool is_backward)
{
    enum { N_PIECES = 19, N_POSITIONS = 6 }; // few, so that ids repeat
    int n_rows = gec_case_rows(trial), width = gec_case_width(trial);
    GecEmbed op = {.scale = 1.5f, .dropout = gec_trial_dropout(trial, gec_trial_option(trial, 0))};
    if (gec_trial_option(trial, 1))
        op.shift = GEC_MATRIX(trial, "shift", 1, width, .is_f32 = true);
    if (!is_backward || !gec_trial_option(trial, 2))
        op.position_table = GEC_MATRIX(trial, "positions", N_POSITIONS, width, .is_f32 = true);
    if (!is_backward || !gec_trial_option(trial, 3))
        op.pieces = GEC_MATRIX(trial, "pieces", N_PIECES, width, .is_f32 = true);
    op.ids = gec_trial_ids(trial, "ids", n_rows, 0, N_PIECES);
    op.positions = gec_trial_ids(trial, "positions", n_rows, 0, N_POSITIONS);
    op.out = GEC_MATRIX(trial, "out", n_rows, width, .is_output = !is_backward);
    return op;
}

void gec_case_embed(GecTrial *trial)
{
    GecEmbed op = embed_arguments(trial, false);
    GEC_TRY_OP(trial, embed, &op);
}

void gec_case_embed_backward(GecTrial *trial)
{
    GecEmbed op = embed_arguments(trial, true);
    GEC_TRY_OP(trial, embed_backward, &op);
}

void gec_case_gelu(GecTrial *trial)
{
    GecMatrix x = GEC_MATRIX(trial, "x", gec_case_rows(trial), gec_case_width(trial),
                             .spread = gec_trial_option(trial, 1) ? 30 : 2, .unit = 0.1);
    GecMatrix out = gec_trial_option(trial, 0)
                        ? x
                        : GEC_MATRIX(trial, "out", x.n_rows, x.n_cols, .is_output = true, .unit = 0.1);
    GEC_TRY_OP(trial, gelu, &(GecGelu){x, out});
}

void gec_case_activate_backward(GecTrial *trial)
{
    static const float zeros[7 * 33]; // ReLU's own outputs, where its slope is 0
    GecActivateBackward op = {.activation = gec_trial_option(trial, 0) ? GEC_GELU : GEC_RELU};
    op.x = trial->index < 2 ? GEC_MATRIX(trial, "x", 7, 33, .values = zeros)
                            : GEC_MATRIX(trial, "x", gec_case_rows(trial), gec_case_width(trial),
                                         .spread = gec_trial_option(trial, 1) ? 30 : 2);
    op.gradient = GEC_MATRIX(trial, "gradient", op.x.n_rows, op.x.n_cols);
    if (trial->index % 3)
        op.sums = GEC_MATRIX(trial, "sums", 1, op.x.n_cols, .is_f32 = true);
    GEC_TRY_OP(trial, activate_backward, &op);
}

static GecGatedGelu gated_arguments(GecTrial *trial, bool is_backward)
{
    int n_rows = gec_case_rows(trial), width = gec_case_width(trial);
    float spread = gec_trial_option(trial, 0) ? 30 : 2;
    return (GecGatedGelu){GEC_MATRIX(trial, "x", n_rows, 2 * width, .spread = spread, .unit = spread),
                          GEC_MATRIX(trial, "out", n_rows, width, .is_output = !is_backward, .unit = spread)};
}

void gec_case_gated_gelu(GecTrial *trial)
{
    GecGatedGelu op = gated_arguments(trial, false);
    GEC_TRY_OP(trial, gated_gelu, &op);
}

void gec_case_gated_gelu_backward(GecTrial *trial)
{
    GecGatedGelu op = gated_arguments(trial, true);
    GEC_TRY_OP(trial, gated_gelu_backward, &op);
}

static bool is_rms_norm(const GecTrial *trial)
{
    return trial->index % 3 == 2;
}

static void make_branches(GecTrial *trial, GecBranch branches[2], bool is_output)
{
    for (int i = 0; i < 2; i++) {
        if (!gec_trial_option(trial, i))
            continue;
        branches[i].x = GEC_MATRIX(trial, i ? "second branch" : "first branch", gec_case_rows(trial),
                                   gec_case_width(trial), .is_output = is_output);
        branches[i].weight = i ? 0.5f : 1;
        branches[i].dropout = gec_trial_dropout(trial, gec_trial_option(trial, 2));
    }
}

void gec_case_add_norm(GecTrial *trial)
{
    int n_rows = gec_case_rows(trial), width = gec_case_width(trial);
    GecAddNorm op = {.epsilon = GEC_PICK(trial, 0, 1) ? 1e-5f : 0.1f};
    op.residual = GEC_MATRIX(trial, "residual", n_rows, width, .mean = 3, .is_f32 = is_rms_norm(trial));
    make_branches(trial, op.branches, false);
    op.gain = GEC_MATRIX(trial, "gain", 1, width, .is_f32 = true);
    if (!is_rms_norm(trial))
        op.bias = GEC_MATRIX(trial, "bias", 1, width, .is_f32 = true);
    op.out = GEC_MATRIX(trial, "out", n_rows, width, .is_output = true);
    if (gec_trial_option(trial, 3)) {
        GecMatrix branch = op.branches[!op.branches[0].x.data].x;
        op.normalised = branch.data && gec_trial_option(trial, 4)
                            ? branch
                            : GEC_MATRIX(trial, "normalised", n_rows, width, .is_output = true);
        op.inverse_deviation =
            GEC_MATRIX(trial, "inverse_deviation", 1, n_rows, .is_f32 = true, .is_output = true).data;
    }
    GEC_TRY_OP(trial, add_norm, &op);
}

void gec_case_add_norm_backward(GecTrial *trial)
{
    int n_rows = gec_case_rows(trial), width = gec_case_width(trial);
    GecAddNormBackward op = {.accumulate = gec_trial_option(trial, 3)};
    op.d_out = GEC_MATRIX(trial, "d_out", n_rows, width);
    op.normalised = GEC_MATRIX(trial, "normalised", n_rows, width);
    op.inverse_deviation =
        GEC_MATRIX(trial, "inverse_deviation", 1, n_rows, .is_f32 = true, .mean = 1, .spread = 0.3f).data;
    op.gain = GEC_MATRIX(trial, "gain", 1, width, .is_f32 = true);
    op.d_residual = GEC_MATRIX(trial, "d_residual", n_rows, width, .is_f32 = is_rms_norm(trial),
                               .is_output = !op.accumulate);
    make_branches(trial, op.d_branches, true);
    op.d_gain = GEC_MATRIX(trial, "d_gain", 1, width, .is_f32 = true);
    if (!is_rms_norm(trial))
        op.d_bias = GEC_MATRIX(trial, "d_bias", 1, width, .is_f32 = true);
    for (int b = 0; b < 2; b++)
        if (op.d_branches[b].x.data && trial->index % 3 != b)
            op.branch_sums[b] = GEC_MATRIX(trial, "branch_sums", 1, width, .is_f32 = true);
    GEC_TRY_OP(trial, add_norm_backward, &op);
}
