// Layers that look rows up: embeddings, a choice of rows, and dropout on its own.
#pragma once

#include "nn/norm.h"
#include "nn/packed.h"
#include "tensor/weights.h"

#define GEC_POSITIONS_NAME "places" // of the position embeddings, in stored models

// Drop(Norm(scale * pieces[id] + position_table[position] + the first row of `types`)).
typedef struct {
    const GecParam *pieces;
    const GecParam *position_table, *types; // or NULL
    float scale;
    GecNorm norm; // or zeroed
} GecEmbedding;

GecTensor *gec_embed(GecTape *tape, const GecEmbedding *embedding, const GecPacked *input, float dropout);

// `rows` is host memory, without repeats.
GecTensor *gec_pick_rows(GecTape *tape, GecTensor *x, const int32_t *rows, int n_rows);

GecTensor *gec_dropout(GecTape *tape, GecTensor *x, float rate);
GecTensor *gec_scaled_dropout(GecTape *tape, GecTensor *x, float scale, float rate);
