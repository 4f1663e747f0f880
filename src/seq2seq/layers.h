// The Transformer's parts, which whole-sentence training and piece-by-piece decoding share.
#pragma once

#include "nn/norm.h"
#include "nn/rows.h"
#include "seq2seq/transformer.h"

typedef struct {
    GecSelfAttention self;
    GecCrossAttention cross; // decoder only
    GecCrossAttention bert;  // with fusion only
    bool adds_bert;
    GecFeedForward ffn;
    GecNorm self_norm, cross_norm, ffn_norm;
} GecLayer;

struct GecTransformer {
    GecTransformerShape shape;
    GecWeights *weights;
    GecWeights *sinusoids; // apart, since they neither train nor are stored; NULL if places are learnt
    int n_frozen_layers;
    GecEmbedding source_embedding, target_embedding;
    GecLinear output;  // its bias may be NULL
    GecLayer *decoder; // follows the encoder's layers
    GecLayer encoder[];
};

// A decoder layer from its self-attention's output onwards.
typedef struct {
    GecLayout layout; // of x
    GecMemory encoded, bert;
    GecNoise noise;
} GecDecoderContext;

GecTensor *gec_decoder_layer_finish(GecTape *tape, const GecLayer *layer, GecTensor *x, GecTensor *attended,
                                    const GecDecoderContext *context);
