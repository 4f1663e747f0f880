// Each backward op against central differences of its forward op. The objective is sum(out * d_out).
#include <stdio.h>

#include "backend/check/cases.h"
#include "backend/check/check.h"
#include "backend/reference/element.h"
#include "backend/reference/reference.h"

enum { N_ROWS = 5, WIDTH = 6, N_CASES = 8 };
static const float nudge = 1.0f / 256;
static const double tolerance = 2e-3;

typedef struct Study Study;
struct Study {
    GecTrial trial;
    GecCheckResult result;
    double (*objective)(Study *study);
    const void *op;
    GecMatrix x, out, d_out;
};

static double weighted_out(const Study *study)
{
    double sum = 0;
    for (int i = 0; i < study->out.n_rows; i++)
        for (int j = 0; j < study->out.n_cols; j++)
            sum += (double)gec_get(study->out, i, j) * gec_get(study->d_out, i, j);
    return sum;
}

static void compare(Study *study, const char *name, GecMatrix input, GecMatrix gradient)
{
    GecCheckResult *result = &study->result;
    for (int i = 0; !study->trial.failed && i < input.n_rows; i++)
        for (int j = 0; j < input.n_cols; j++) {
            float value = gec_get(input, i, j);
            gec_put(input, i, j, value + nudge);
            double above = study->objective(study);
            gec_put(input, i, j, value - nudge);
            double slope = (above - study->objective(study)) / (2 * nudge);
            gec_put(input, i, j, value);

            double error = fabs(gec_get(gradient, i, j) - slope) / (1 + fabs(slope));
            result->worst_error = fmax(result->worst_error, isnan(error) ? INFINITY : error);
            if (error <= tolerance || !result->passed)
                continue;
            result->passed = false;
            snprintf(result->detail, sizeof result->detail, "case %d: d_%s[%d, %d] is %.7g, not %.7g",
                     study->trial.index, name, i, j, gec_get(gradient, i, j), slope);
        }
}

static GecMatrix random_rows(Study *study, int n_rows)
{
    return GEC_MATRIX(&study->trial, "input", n_rows, WIDTH);
}

static GecMatrix zero_rows(Study *study, int n_rows)
{
    static const float zeros[N_ROWS * WIDTH];
    return GEC_MATRIX(&study->trial, "gradient", n_rows, WIDTH, .values = zeros);
}

static double linear_objective(Study *study)
{
    GEC_TRY_OP(&study->trial, matmul, study->op);
    return weighted_out(study);
}

static void study_linear(Study *study)
{
    GecMatmul op = {.a = random_rows(study, N_ROWS), .b = random_rows(study, WIDTH), .transpose_b = true};
    op.bias = random_rows(study, 1);
    op.out = study->out;
    GecMatmul d_a = {.a = study->d_out, .b = op.b, .out = zero_rows(study, N_ROWS)};
    GecMatmul d_b = {.a = study->d_out, .b = op.a, .out = random_rows(study, WIDTH), .transpose_a = true};
    GecMatrix d_bias = zero_rows(study, 1);
    GEC_TRY_OP(&study->trial, matmul, &d_a);
    GEC_TRY_OP(&study->trial, matmul, &d_b);
    GEC_TRY_OP(&study->trial, add_column_sums, &(GecColumnSums){study->d_out, d_bias});
    study->op = &op;
    compare(study, "a", op.a, d_a.out);
    compare(study, "b", op.b, d_b.out);
    compare(study, "bias", op.bias, d_bias);
}

static double embed_objective(Study *study)
{
    GEC_TRY_OP(&study->trial, embed, study->op);
    return weighted_out(study);
}

static void study_embed(Study *study)
{
    GecTrial *trial = &study->trial;
    GecEmbed op = {.pieces = random_rows(study, 3), .position_table = random_rows(study, 2), .scale = 1.5f};
    op.shift = random_rows(study, 1);
    op.ids = gec_trial_ids(trial, "ids", N_ROWS, 0, 3);
    op.positions = gec_trial_ids(trial, "positions", N_ROWS, 0, 2);
    op.dropout = gec_trial_dropout(trial, gec_trial_option(trial, 0));
    op.out = study->out;
    GecEmbed backward = op;
    backward.pieces = zero_rows(study, 3);
    backward.position_table = zero_rows(study, 2);
    backward.shift = zero_rows(study, 1);
    backward.out = study->d_out;
    GEC_TRY_OP(trial, embed_backward, &backward);
    study->op = &op;
    compare(study, "pieces", op.pieces, backward.pieces);
    compare(study, "positions", op.position_table, backward.position_table);
    compare(study, "shift", op.shift, backward.shift);
}

static double activation_objective(Study *study)
{
    if (gec_trial_option(&study->trial, 0))
        GEC_TRY_OP(&study->trial, gelu, &(GecGelu){study->x, study->out});
    else
        for (int i = 0; i < N_ROWS; i++)
            for (int j = 0; j < WIDTH; j++)
                gec_put(study->out, i, j, fmaxf(gec_get(study->x, i, j), 0));
    return weighted_out(study);
}

static void study_activation(Study *study)
{
    GecActivateBackward op = {.activation = gec_trial_option(&study->trial, 0) ? GEC_GELU : GEC_RELU};
    op.x = study->x = random_rows(study, N_ROWS);
    op.gradient = zero_rows(study, N_ROWS);
    for (int i = 0; !study->trial.failed && i < N_ROWS; i++)
        for (int j = 0; j < WIDTH; j++) {
            gec_add(op.x, i, j, copysignf(2 * nudge, gec_get(op.x, i, j))); // off ReLU's corner
            gec_put(op.gradient, i, j, gec_get(study->d_out, i, j));
        }
    GEC_TRY_OP(&study->trial, activate_backward, &op);
    compare(study, "x", op.x, op.gradient);
}

static double gated_objective(Study *study)
{
    GEC_TRY_OP(&study->trial, gated_gelu, &(GecGatedGelu){study->x, study->out});
    return weighted_out(study);
}

static void study_gated(Study *study)
{
    study->x = GEC_MATRIX(&study->trial, "input", N_ROWS, 2 * WIDTH);
    GecMatrix gradient = GEC_MATRIX(&study->trial, "gradient", N_ROWS, 2 * WIDTH);
    GEC_TRY_OP(&study->trial, copy_rows, &(GecCopyRows){study->x, gradient, .n_rows = N_ROWS});
    GEC_TRY_OP(&study->trial, gated_gelu_backward, &(GecGatedGelu){gradient, study->d_out});
    compare(study, "x", study->x, gradient);
}

static double add_norm_objective(Study *study)
{
    GEC_TRY_OP(&study->trial, add_norm, study->op);
    return weighted_out(study);
}

static void study_add_norm(Study *study)
{
    GecTrial *trial = &study->trial;
    GecAddNorm op = {.residual = random_rows(study, N_ROWS), .epsilon = 0.1f, .out = study->out};
    op.gain = random_rows(study, 1);
    op.bias = gec_trial_option(trial, 2) ? (GecMatrix){0} : random_rows(study, 1);
    op.normalised = zero_rows(study, N_ROWS);
    op.inverse_deviation = zero_rows(study, 1).data;
    GecAddNormBackward backward = {.d_out = study->d_out,
                                   .normalised = op.normalised,
                                   .inverse_deviation = op.inverse_deviation,
                                   .gain = op.gain,
                                   .d_residual = zero_rows(study, N_ROWS)};
    backward.d_gain = zero_rows(study, 1);
    backward.d_bias = op.bias.data ? zero_rows(study, 1) : op.bias;
    for (int i = 0; i < 2; i++) {
        op.branches[i] = (GecBranch){.x = random_rows(study, N_ROWS), .weight = i ? 0.5f : 1};
        op.branches[i].dropout = gec_trial_dropout(trial, gec_trial_option(trial, i));
        backward.d_branches[i] = op.branches[i];
        backward.d_branches[i].x = zero_rows(study, N_ROWS);
    }
    GEC_TRY_OP(trial, add_norm, &op);
    GEC_TRY_OP(trial, add_norm_backward, &backward);
    study->op = &op;
    compare(study, "residual", op.residual, backward.d_residual);
    compare(study, "gain", op.gain, backward.d_gain);
    compare(study, "bias", op.bias, backward.d_bias);
    for (int i = 0; i < 2; i++)
        compare(study, "branch", op.branches[i].x, backward.d_branches[i].x);
}

static double attention_objective(Study *study)
{
    GEC_TRY_OP(&study->trial, attention, study->op);
    return weighted_out(study);
}

static void study_attention(Study *study)
{
    static const GecSpan queries[] = {{0, 3}, {3, 2}}, keys[] = {{0, 2}, {2, 3}};
    GecTrial *trial = &study->trial;
    GecAttentionBackward op = {.forward = {.queries = queries,
                                           .keys = keys,
                                           .n_sentences = 2,
                                           .n_heads = 2,
                                           .max_queries = 3,
                                           .max_keys = 3,
                                           .causal = gec_trial_option(trial, 0),
                                           .dropout = gec_trial_dropout(trial, gec_trial_option(trial, 1)),
                                           .out = study->out},
                               .d_out = study->d_out};
    GecMatrix *inputs[] = {&op.forward.q, &op.forward.k, &op.forward.v, &op.d_q, &op.d_k, &op.d_v};
    for (size_t i = 0; i < GEC_COUNT(inputs); i++)
        *inputs[i] = random_rows(study, N_ROWS);
    if (gec_trial_option(trial, 2)) {
        static const int32_t buckets[] = {0, 1, 2};
        op.forward.bias =
            (GecPositionBias){GEC_MATRIX(trial, "table", 3, 2), buckets, 1, .is_unscaled = trial->index < 7};
        op.d_table = GEC_MATRIX(trial, "gradient", 3, 2, .values = (const float[6]){0}, .is_dense = true);
    }
    GEC_TRY_OP(trial, attention, &op.forward);
    GEC_TRY_OP(trial, attention_backward, &op);
    study->op = &op.forward;
    compare(study, "q", op.forward.q, op.d_q);
    compare(study, "k", op.forward.k, op.d_k);
    compare(study, "v", op.forward.v, op.d_v);
    compare(study, "table", op.forward.bias.table, op.d_table);
}

static double loss_objective(Study *study)
{
    const GecCrossEntropy *op = study->op;
    *op->sums = (GecLossSums){0};
    GEC_TRY_OP(&study->trial, cross_entropy, op);
    return op->sums->loss;
}

static void study_loss(Study *study)
{
    static const int32_t labels[N_ROWS] = {2, -1, 0, 5, 2};
    GecTrial *trial = &study->trial;
    GecLossSums sums = {0};
    GecCrossEntropy op = {.logits = random_rows(study, N_ROWS), .labels = labels, .sums = &sums};
    op.smoothing = gec_trial_option(trial, 0) ? 0.1f : 0;
    GecCrossEntropy backward = op;
    backward.logits = study->out;
    backward.want_gradient = true;
    GecCopyRows copy = {.in = op.logits, .out = backward.logits, .n_rows = N_ROWS};
    GEC_TRY_OP(trial, copy_rows, &copy);
    GEC_TRY_OP(trial, cross_entropy, &backward);
    study->op = &op;
    compare(study, "logits", op.logits, backward.logits);
}

static const struct {
    const char *name;
    void (*run)(Study *study);
    double (*objective)(Study *study);
} table[] = {
    {"matmul", study_linear, linear_objective},
    {"embed_backward", study_embed, embed_objective},
    {"activate_backward", study_activation, activation_objective},
    {"gated_gelu_backward", study_gated, gated_objective},
    {"add_norm_backward", study_add_norm, add_norm_objective},
    {"attention_backward", study_attention, attention_objective},
    {"cross_entropy", study_loss, loss_objective},
};

bool gec_check_gradients(const GecCheck *check, GecError *err)
{
    GecDevice reference = {.ops = gec_reference_ops, .description = "reference"};
    Study study = {.trial = {.device = check->against ? check->against : &reference, .err = err}};
    study.trial.arena = gec_arena_new(err);
    bool ok = study.trial.arena;
    for (size_t i = 0; ok && i < GEC_COUNT(table); i++) {
        if (check->only && strcmp(check->only, table[i].name) != 0)
            continue;
        study.result = (GecCheckResult){.op_name = table[i].name, .n_cases = N_CASES, .passed = true};
        study.objective = table[i].objective;
        for (int index = 0; ok && index < N_CASES; index++) {
            gec_trial_start(&study.trial, check->seed, index);
            study.out = zero_rows(&study, N_ROWS);
            study.d_out = random_rows(&study, N_ROWS);
            table[i].run(&study);
            ok = gec_trial_end(&study.trial);
        }
        if (ok)
            check->report(&study.result, check->context);
    }
    gec_arena_free(study.trial.arena);
    return ok;
}
