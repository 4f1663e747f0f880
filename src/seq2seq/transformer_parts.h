// The Transformer's tensors, for the stepwise decoder and for the families that load and export them.
#pragma once

#include "nn/embedding.h"
#include "seq2seq/transformer.h"

struct GecTransformer {
    GecTransformerShape shape;
    GecWeights *weights;
    GecWeights *sinusoids; // apart, since they neither train nor are stored; NULL if positions are learnt
    int n_frozen_layers;
    GecEmbedding source_embedding, target_embedding;
    GecLinear output;                                // its bias may be NULL
    GecParam *encoder_positions, *decoder_positions; // relative ones, of T5
    GecNorm encoder_norm, decoder_norm;              // likewise
    GecBlock *decoder;                               // follows the encoder's layers
    GecBlock encoder[];
};

// What the output matrix multiplies, from the last block's output.
GecTensor *gec_transformer_last_state(GecTape *tape, const GecTransformer *model, GecTensor *x,
                                      float dropout);
