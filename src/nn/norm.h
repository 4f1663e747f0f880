// The residual step: LayerNorm(x + Drop(f)) in one pass, or the sum alone for a model that norms first.
#pragma once

#include "nn/linear.h"

typedef struct {
    GecParam *gain, *bias; // without a bias, it is RMSNorm
    float epsilon;
} GecNorm;

GecNorm gec_norm_declare(GecWeights *weights, GecName scope, int width, float epsilon);
GecNorm gec_rms_norm_declare(GecWeights *weights, GecName scope, int width, float epsilon);

// Up to two sublayer outputs, which nothing else may read. One counts in full, and two as halves.
typedef struct {
    GecTensor *first, *second; // either may be NULL
    float dropout;
    float second_weight; // if set, of the second of two, and the first counts in full
} GecBranches;

GecTensor *gec_add_norm(GecTape *tape, GecNorm norm, GecTensor *x, GecBranches branches);
GecTensor *gec_add_branches(GecTape *tape, GecTensor *x,
                            GecBranches branches); // in f32, since such sums grow large
