// Multi-head attention. Projections that read the same input are one wide matrix.
#pragma once

#include "nn/linear.h"
#include "nn/packed.h"
#include "nn/relative_positions.h"

typedef struct {
    int n_heads;
    int width;  // of all heads together
    bool is_t5; // so its projections have no biases, and its scores are not scaled
} GecHeads;

typedef struct {
    GecLinear query_key_value, out;
    GecHeads heads;
} GecSelfAttention;

typedef struct {
    GecLinear query, key_value, out;
    GecHeads heads;
} GecCrossAttention;

// `deviation` is as in gec_linear_declare.
GecSelfAttention gec_self_attention_declare(GecWeights *weights, GecName scope, int width, GecHeads heads,
                                            float deviation);
GecCrossAttention gec_cross_attention_declare(GecWeights *weights, GecName scope, int width, GecHeads heads,
                                              int memory_width);

typedef struct {
    GecLayout layout;
    bool causal;
    float dropout;                  // of the attention weights
    GecRelativePositions positions; // or zeroed
} GecSelfAttentionInput;

GecTensor *gec_self_attend(GecTape *tape, const GecSelfAttention *layer, GecTensor *x,
                           GecSelfAttentionInput view);

// Where each row of a decoding step finds its prefix. All of it is on the device.
typedef struct {
    GecMatrix keys_values; // [slots, 2 * width]
    const int32_t *new_slots, *slots;
    const GecSpan *paths;
    int max_length;
    GecRelativePositions positions; // or zeroed
} GecKvCacheView;

// Stores each row's key and value in its new slot, then attends along its path. It has no backward.
GecTensor *gec_prefix_attend(GecTape *tape, const GecSelfAttention *layer, GecTensor *x, GecKvCacheView view);

// What is attended to. A decoder projects the states once and gives `keys_values` in their place.
typedef struct {
    GecTensor *states, *keys_values;
    GecLayout layout, words; // as in GecPacked
} GecMemory;

GecTensor *gec_cross_attend(GecTape *tape, const GecCrossAttention *layer, GecTensor *x, GecLayout layout,
                            GecMemory memory);
