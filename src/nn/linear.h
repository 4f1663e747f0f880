// y = x W' + b, and the feed-forward pair built from it.
#pragma once

#include "base/name.h"
#include "tensor/tape.h"
#include "tensor/weights.h"

typedef struct {
    GecParam *weight; // [out, in]
    GecParam *bias;   // [1, out], or NULL
} GecLinear;

// With `deviation` 0, the matrix starts uniform in ±√(6 / (in + out)); otherwise normal.
GecLinear gec_linear_declare(GecWeights *weights, GecName scope, int n_in, int n_out, float deviation);
GecLinear gec_linear_declare_unbiased(GecWeights *weights, GecName scope, int n_in, int n_out,
                                      float deviation);

GecTensor *gec_linear(GecTape *tape, GecLinear linear, GecTensor *x);
GecTensor *gec_linear_activated(GecTape *tape, GecLinear linear, GecActivation activation, GecTensor *x);

typedef struct {
    GecLinear up, down;
    GecActivation activation;
    bool is_gated; // in place of that: `up` is twice as wide, for the op gated_gelu
} GecFeedForward;

GecTensor *gec_feed_forward(GecTape *tape, const GecFeedForward *layer, GecTensor *x);
