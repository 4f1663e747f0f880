#include "nn/norm.h"

typedef struct {
    GecNorm norm;
    GecTensor *x, *branches[2];
    GecAddNorm forward;
} NormStep;

GecNorm gec_rms_norm_declare(GecWeights *weights, GecName scope, int width, float epsilon)
{
    return (GecNorm){
        gec_weights_declare(weights, scope.text, "gain", 1, width, (GecInit){GEC_INIT_CONSTANT, 1}),
        .epsilon = epsilon};
}

GecNorm gec_norm_declare(GecWeights *weights, GecName scope, int width, float epsilon)
{
    GecNorm norm = gec_rms_norm_declare(weights, scope, width, epsilon);
    norm.bias = gec_weights_declare(weights, scope.text, "bias", 1, width, (GecInit){0});
    return norm;
}

static void list_branches(GecTape *tape, GecBranches branches, GecTensor *tensors[2], GecBranch listed[2])
{
    tensors[0] = branches.first ? branches.first : branches.second;
    tensors[1] = branches.first ? branches.second : NULL;
    bool are_halves = tensors[1] && branches.second_weight == 0;
    const float weights[] = {are_halves ? 0.5f : 1, are_halves ? 0.5f : branches.second_weight};
    for (int i = 0; i < 2 && tensors[i]; i++)
        listed[i] = (GecBranch){tensors[i]->value, weights[i], gec_tape_dropout(tape, branches.dropout)};
}

static void add_norm_backward(GecTape *tape, GecTensor *out, const void *context)
{
    const NormStep *step = context;
    GecAddNormBackward op = {.d_out = out->gradient,
                             .normalised = step->forward.normalised,
                             .inverse_deviation = step->forward.inverse_deviation,
                             .gain = step->norm.gain->master,
                             .d_gain = step->norm.gain->gradient,
                             .d_bias = step->norm.bias ? step->norm.bias->gradient : (GecMatrix){0}};
    for (int i = 0; i < 2 && step->branches[i]; i++) {
        bool accumulate;
        op.d_branches[i] = step->forward.branches[i];
        op.d_branches[i].x = gec_tensor_gradient(tape, step->branches[i], &accumulate);
        op.branch_sums[i] = step->branches[i]->bias_gradient;
        step->branches[i]->bias_gradient = (GecMatrix){0};
    }
    step->x->needs_gradient = true; // the op always writes one, even above frozen layers
    op.d_residual = gec_tensor_gradient(tape, step->x, &op.accumulate);
    if (op.d_residual.data)
        GEC_RUN(tape, add_norm_backward, &op);
}

GecTensor *gec_add_norm(GecTape *tape, GecNorm norm, GecTensor *x, GecBranches branches)
{
    if (!x)
        return NULL;
    gec_tape_will_add_to(tape, norm.gain->gradient);
    if (norm.bias)
        gec_tape_will_add_to(tape, norm.bias->gradient);
    NormStep step = {.norm = norm, .x = x};
    GecAddNorm *op = &step.forward;
    *op = (GecAddNorm){.residual = x->value,
                       .gain = norm.gain->master,
                       .bias = norm.bias ? norm.bias->master : (GecMatrix){0},
                       .epsilon = norm.epsilon};
    list_branches(tape, branches, step.branches, op->branches);

    // Models freeze from the bottom up, so a frozen norm has nothing below it that trains.
    int n_rows = x->value.n_rows, width = x->value.n_cols;
    bool trains = norm.gain->gradient.data && gec_tape_pass(tape).records;
    if (trains) {
        GecTensor *normalised =
            step.branches[0] ? step.branches[0] : gec_tensor_new(tape, n_rows, width, false);
        GecTensor *inverse_deviation = gec_tensor_new_f32(tape, n_rows, 1);
        if (!normalised || !inverse_deviation)
            return NULL;
        normalised->is_saved = inverse_deviation->is_saved = true;
        op->normalised = normalised->value;
        op->inverse_deviation = inverse_deviation->value.data;
    }
    GecTensor *out = gec_tensor_new(tape, n_rows, width, trains);
    if (!out)
        return NULL;
    op->out = out->value;
    GEC_RUN(tape, add_norm, op);
    gec_tape_record(tape, out, add_norm_backward, &step, sizeof step);
    return out;
}

enum { MAX_TERMS = 3 };

typedef struct {
    GecTensor *terms[MAX_TERMS];
    GecBranch forward[MAX_TERMS];
} SumStep;

static void add_branches_backward(GecTape *tape, GecTensor *out, const void *context)
{
    const SumStep *step = context;
    for (int i = 0; i < MAX_TERMS && step->terms[i]; i++) {
        GecCopyRows op = {out->gradient, .n_rows = out->gradient.n_rows, .dropout = step->forward[i].dropout,
                          .weight = step->forward[i].weight};
        op.out = gec_tensor_gradient(tape, step->terms[i], &op.accumulate);
        if (op.out.data)
            GEC_RUN(tape, copy_rows, &op);
    }
}

GecTensor *gec_add_branches(GecTape *tape, GecTensor *x, GecBranches branches)
{
    GecTensor *out = x ? gec_tensor_new_f32(tape, x->value.n_rows, x->value.n_cols) : NULL;
    if (!out)
        return NULL;
    SumStep step = {{x}, {{x->value, .weight = 1}}};
    list_branches(tape, branches, step.terms + 1, step.forward + 1);
    for (int i = 0; i < MAX_TERMS && step.terms[i]; i++) {
        GecBranch term = step.forward[i];
        GEC_RUN(tape, copy_rows,
                &(GecCopyRows){term.x, out->value, .n_rows = term.x.n_rows, .dropout = term.dropout,
                               .accumulate = i > 0, .weight = term.weight});
        out->needs_gradient |= step.terms[i]->needs_gradient;
    }
    gec_tape_record(tape, out, add_branches_backward, &step, sizeof step);
    return out;
}
