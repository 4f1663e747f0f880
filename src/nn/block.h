// One Transformer layer, as BERT's encoder and both sides of a seq2seq model have it: attention and a
// feed-forward network, each with a residual sum and a norm. It may attend to BERT too (Zhu et al. 2020).
#pragma once

#include "nn/attention.h"
#include "nn/norm.h"

typedef struct {
    int width, n_heads, ffn_width;
    GecActivation activation;
    float epsilon;        // of the norms
    float init_deviation; // as gec_linear_declare takes it
    bool is_decoder;      // so it attends to an encoder
    int bert_width;       // 0 without fusion
    bool adds_bert;       // to its own attention, starting from zero; otherwise the two are averaged
    bool is_t5;           // an RMSNorm comes before each sublayer, not a LayerNorm after it; and see GecHeads
    bool is_gated;        // as GecFeedForward has it
    int head_width;       // 0 for the width shared among the heads
} GecBlockSpec;

typedef struct {
    GecSelfAttention self;
    GecCrossAttention cross; // decoder only
    GecCrossAttention bert;  // with fusion only
    bool adds_bert, is_t5;
    GecFeedForward ffn;
    GecNorm self_norm, cross_norm, ffn_norm;
    size_t n_weights, n_fusion_weights; // the first includes the second
} GecBlock;

GecBlock gec_block_declare(GecWeights *weights, GecName scope, const GecBlockSpec *spec);
GecParam *gec_param_after_block(const GecBlock *block); // or NULL

// These act only in a training pass.
typedef struct {
    float dropout;   // of embeddings and sublayers
    float drop_net;  // of the attention over BERT; if a block averages, of its own attention too
    float attention; // dropout of an encoder's self-attention weights
} GecDropouts;

// What the blocks of one pass share.
typedef struct {
    GecLayout layout;       // of x
    GecMemory encoded;      // for a decoder
    GecMemory bert;         // with fusion
    GecLayout bert_queries; // x's rows, grouped as bert.layout groups BERT's
    GecDropouts dropouts;
    size_t mark;                    // of the tape: later values are freed once they are used
    GecRelativePositions positions; // of self-attention; or zeroed
    const GecKvCacheView *prefixes; // for one step of a decoder; NULL for whole sentences
} GecBlockPass;

GecTensor *gec_encoder_block(GecTape *tape, const GecBlock *block, GecTensor *x, const GecBlockPass *pass);
GecTensor *gec_decoder_block(GecTape *tape, const GecBlock *block, GecTensor *x, const GecBlockPass *pass);
