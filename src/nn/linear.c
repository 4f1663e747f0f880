#include "nn/linear.h"

#include <math.h>

typedef struct {
    GecLinear linear;
    GecTensor *x;
    GecActivation activation;
    GecTensor *activation_input; // NULL without an activation
} LinearStep;

GecLinear gec_linear_declare_unbiased(GecWeights *weights, GecName scope, int n_in, int n_out,
                                      float deviation)
{
    GecInit init = deviation > 0 ? (GecInit){GEC_INIT_NORMAL, deviation}
                                 : (GecInit){GEC_INIT_UNIFORM, sqrtf(6.0f / (float)(n_in + n_out))};
    GecLinear linear = {0};
    linear.weight = gec_weights_declare(weights, scope.text, "weight", n_out, n_in, init);

    if (linear.weight)
        linear.weight->is_prepackable = true;
    return linear;
}

GecLinear gec_linear_declare(GecWeights *weights, GecName scope, int n_in, int n_out, float deviation)
{
    GecLinear linear = gec_linear_declare_unbiased(weights, scope, n_in, n_out, deviation);
    linear.bias = gec_weights_declare(weights, scope.text, "bias", 1, n_out, (GecInit){0});
    return linear;
}

static GecMatrix bias_gradient(GecLinear linear)
{
    return linear.bias ? linear.bias->gradient : (GecMatrix){0};
}

static void linear_backward(GecTape *tape, GecTensor *out, const void *context)
{
    const LinearStep *step = context;
    const GecParam *weight = step->linear.weight;
    GecMatrix d_out = out->gradient;
    if (step->activation_input)
        GEC_RUN(tape, activate_backward,
                &(GecActivateBackward){step->activation, step->activation_input->value, d_out,
                                       bias_gradient(step->linear)});
    else if (out->bias_gradient.data)
        GEC_RUN(tape, add_column_sums, &(GecColumnSums){d_out, out->bias_gradient});
    if (weight->gradient.data)
        GEC_RUN(tape, matmul,
                &(GecMatmul){.a = d_out,
                             .transpose_a = true,
                             .b = step->x->value,
                             .out = weight->gradient,
                             .accumulate = true});

    bool accumulate;
    GecMatrix d_x = gec_tensor_gradient(tape, step->x, &accumulate);
    if (d_x.data)
        GEC_RUN(tape, matmul,
                &(GecMatmul){.a = d_out, .b = weight->value, .out = d_x, .accumulate = accumulate});
}

static GecTensor *multiply(GecTape *tape, GecLinear linear, GecTensor *x, bool relu)
{
    if (!x)
        return NULL;
    gec_tape_will_add_to(tape, linear.weight->gradient);
    gec_tape_will_add_to(tape, bias_gradient(linear));
    bool trains = linear.weight->gradient.data;
    bool needs_gradient = x->needs_gradient || trains || bias_gradient(linear).data;
    GecTensor *out = gec_tensor_new(tape, x->value.n_rows, linear.weight->value.n_rows, needs_gradient);
    if (!out)
        return NULL;
    GEC_RUN(tape, matmul,
            &(GecMatmul){.a = x->value,
                         .b = linear.weight->value,
                         .transpose_b = true,
                         .bias = linear.bias ? linear.bias->value : (GecMatrix){0},
                         .out = out->value,
                         .relu = relu});
    x->is_saved |= out->needs_gradient && trains;
    return out;
}

GecTensor *gec_linear(GecTape *tape, GecLinear linear, GecTensor *x)
{
    GecTensor *out = multiply(tape, linear, x, false);
    if (!out)
        return NULL;
    out->bias_gradient = bias_gradient(linear);
    gec_tape_record(tape, out, linear_backward, &(LinearStep){.linear = linear, .x = x}, sizeof(LinearStep));
    return out;
}

GecTensor *gec_linear_activated(GecTape *tape, GecLinear linear, GecActivation activation, GecTensor *x)
{
    GecTensor *product = multiply(tape, linear, x, activation == GEC_RELU), *out = product;
    if (!product)
        return NULL;
    product->is_saved = product->needs_gradient;
    if (activation == GEC_GELU) {
        // ReLU's slope can be read from its output, but GELU's needs its input kept.
        if (product->needs_gradient)
            out = gec_tensor_new(tape, product->value.n_rows, product->value.n_cols, true);
        if (!out)
            return NULL;
        GEC_RUN(tape, gelu, &(GecGelu){product->value, out->value});
    }
    gec_tape_record(tape, out, linear_backward, &(LinearStep){linear, x, activation, product},
                    sizeof(LinearStep));
    return out;
}

// Nothing else reads x, so its memory becomes its gradient.
static void gate_backward(GecTape *tape, GecTensor *out, const void *context)
{
    GecTensor *x = *(GecTensor *const *)context;
    GEC_RUN(tape, gated_gelu_backward, &(GecGatedGelu){x->value, out->gradient});
    x->gradient = x->value;
    x->value.data = NULL;
}

static GecTensor *gate(GecTape *tape, GecTensor *x)
{
    GecTensor *out = x ? gec_tensor_new(tape, x->value.n_rows, x->value.n_cols / 2, x->needs_gradient) : NULL;
    if (!out)
        return NULL;
    GEC_RUN(tape, gated_gelu, &(GecGatedGelu){x->value, out->value});
    x->is_saved = x->needs_gradient;
    gec_tape_record(tape, out, gate_backward, (const void *)&x, sizeof(GecTensor *));
    return out;
}

GecTensor *gec_feed_forward(GecTape *tape, const GecFeedForward *layer, GecTensor *x)
{
    GecTensor *hidden = layer->is_gated ? gate(tape, gec_linear(tape, layer->up, x))
                                        : gec_linear_activated(tape, layer->up, layer->activation, x);
    return gec_linear(tape, layer->down, hidden);
}
