// The encoder of BERT (Devlin et al. 2019) and of RoBERTa, with a head for masked words or for
// error detection.
#pragma once

#include "nn/packed.h"
#include "score/errant/types.h"
#include "tensor/weights.h"

typedef struct {
    int n_layers, width, n_heads, ffn_width;
    int n_positions, vocab_size, n_types;
    double epsilon;
    int family;         // a row of bert/families.c, which has its tokeniser and its names in files; 0 is BERT
    bool detects_types; // its GED head has a label for each error type too
    int n_tags;         // of a tagger, which has a head for them beside the GED head; or 0
} GecBertShape;

// Beside types, GEC_LABEL_WRONG is for an error whose type is not known.
enum { GEC_LABEL_CORRECT, GEC_LABEL_WRONG, GEC_LABEL_FIRST_TYPE };

static inline int gec_bert_ged_labels(const GecBertShape *shape)
{
    return GEC_LABEL_FIRST_TYPE + (shape->detects_types ? GEC_N_ERROR_TYPES : 0);
}

typedef enum { GEC_BERT_NO_HEAD, GEC_BERT_MLM_HEAD, GEC_BERT_GED_HEAD } GecBertHead;

typedef struct GecBert GecBert;

extern const GecBertShape gec_bert_base_cased;

bool gec_bert_shape_check(const GecBertShape *shape, GecError *err);
int gec_bert_max_pieces(const GecBertShape *shape);

// Its weights start as zeros: randomise or load them.
GecBert *gec_bert_new(GecDevice *device, const GecBertShape *shape, GecBertHead head, GecError *err);
void gec_bert_free(GecBert *bert);

// As gec_bert_new, but short of gec_weights_allocate: a file can be checked before it costs memory.
GecBert *gec_bert_declare(GecDevice *device, const GecBertShape *shape, GecBertHead head, GecError *err);

const GecBertShape *gec_bert_shape(const GecBert *bert);
GecBertHead gec_bert_head(const GecBert *bert);
GecWeights *gec_bert_weights(const GecBert *bert);
size_t gec_bert_count_layer_weights(const GecBert *bert); // of one layer
GecParam *gec_bert_first_of_head(const GecBert *bert);    // NULL without a head

// The first parameter that trains when the embeddings and `n_frozen_layers` layers do not; 0 freezes nothing.
GecParam *gec_bert_first_trained(const GecBert *bert, int n_frozen_layers);

// The last layer's states, [pieces, width].
GecTensor *gec_bert_encode(GecTape *tape, const GecBert *bert, const GecPacked *input, float dropout);

// The head's logits at the listed rows (host memory): over the vocabulary, or the GED labels.
GecTensor *gec_bert_predict(GecTape *tape, const GecBert *bert, GecTensor *states, const int32_t *rows,
                            int n_rows, float dropout);
GecTensor *gec_bert_predict_tags(GecTape *tape, const GecBert *bert, GecTensor *states, const int32_t *rows,
                                 int n_rows);
