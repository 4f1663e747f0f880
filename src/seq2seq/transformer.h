// The Transformer (Vaswani et al. 2017), with BERT fused into every layer (Zhu et al. 2020).
#pragma once

#include "data/example.h"
#include "nn/block.h"
#include "nn/sizes.h"

// Which embeddings the output matrix shares.
typedef enum { GEC_TIE_NONE, GEC_TIE_DECODER, GEC_TIE_ALL } GecTying;

// Where T5 departs from the original. With buckets, a model has T5's blocks, a last norm on each side, and
// no positions in its embeddings; and its decoder starts from GEC_ID_PAD.
typedef struct {
    int n_buckets, reach; // of relative positions
    int head_width;
    bool is_gated;
    bool has_own_output; // though the two sides share their embeddings
    bool scales_output;  // the last state is divided by the root of the width
} GecT5Shape;

typedef struct {
    int n_encoder_layers, n_decoder_layers, width, n_heads, ffn_width;
    int vocab_size;
    int bert_width; // 0 without fusion
    // For a model that was trained without BERT. Its attention over BERT starts at zero and is added to its
    // own, rather than averaged with it; and in the encoder a piece attends only to BERT's pieces of its
    // word.
    bool adds_bert;
    GecTying tying;
    // Where BART and BERT depart from the original, which has all of these zero.
    bool uses_gelu;
    bool learns_positions; // and has a norm after the embeddings
    bool is_unscaled;      // the embeddings are not multiplied by the root of the width
    bool has_output_bias;
    double epsilon; // of the norms; 0 for 1e-5
    GecT5Shape t5;
} GecTransformerShape;

static inline int gec_attention_width(const GecTransformerShape *shape) // of all heads together
{
    return shape->t5.head_width ? shape->n_heads * shape->t5.head_width : shape->width;
}

static inline int32_t gec_decoder_start(const GecTransformerShape *shape)
{
    return shape->t5.n_buckets ? GEC_ID_PAD : GEC_ID_END;
}

// The papers' sizes, and a small one for CPUs. The rest of the shape is the caller's to fill.
typedef enum { GEC_SIZE_SMALL, GEC_SIZE_BASE, GEC_SIZE_BIG } GecTransformerSize;
GecTransformerShape gec_transformer_sized(GecTransformerSize size);

bool gec_transformer_shape_check(const GecTransformerShape *shape, GecError *err);

typedef struct GecTransformer GecTransformer;

// Its weights start as zeros: initialise or load them.
GecTransformer *gec_transformer_new(GecDevice *device, const GecTransformerShape *shape, GecError *err);
void gec_transformer_free(GecTransformer *model);
bool gec_transformer_initialise(GecTransformer *model, uint64_t key, GecError *err);

// The two halves of gec_transformer_new, between which a file can be checked before it costs memory.
GecTransformer *gec_transformer_declare(GecDevice *device, const GecTransformerShape *shape, GecError *err);
bool gec_transformer_allocate(GecTransformer *model, GecError *err);

// Keeps the embeddings and the lowest `n_layers` of the encoder from training; 0 freezes nothing.
void gec_transformer_freeze(GecTransformer *model, int n_layers);
GecParam *gec_transformer_first_trained(const GecTransformer *model);

const GecTransformerShape *gec_transformer_shape(const GecTransformer *model);
GecWeights *gec_transformer_weights(const GecTransformer *model);

typedef struct {
    size_t encoder, decoder; // in their blocks, without fusion
    size_t fusion, output, all;
} GecWeightCounts;

GecWeightCounts gec_transformer_count(const GecTransformer *model); // which need only be declared

// The decoder layers of a pretrained model that another takes, in order.
typedef struct {
    int items[GEC_MAX_LAYERS];
    int count; // 0 for all
} GecKeptLayers;

static inline int gec_kept_layer(const GecKeptLayers *kept, int n)
{
    return kept->count ? kept->items[n] : n;
}

// The encoder's last layer. `bert` is zeroed for a model without fusion.
GecMemory gec_transformer_encode(GecTape *tape, const GecTransformer *model, const GecPacked *source,
                                 GecMemory bert, GecDropouts dropouts);

// Logits for every target piece, given those before it: [target pieces, vocabulary].
GecTensor *gec_transformer_logits(GecTape *tape, const GecTransformer *model, const GecPacked *decoder_input,
                                  GecMemory encoded, GecMemory bert, GecDropouts dropouts);
