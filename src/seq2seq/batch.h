// Packs a batch of sentence pairs, and computes the Transformer's loss on it.
#pragma once

#include "bert/bert.h"
#include "seq2seq/transformer.h"

typedef enum { GEC_SIDE_SOURCE, GEC_SIDE_BERT, GEC_SIDE_TARGET } GecSide;

GecPacked gec_pack_side(GecTape *tape, const GecExample *examples, int n_examples, GecSide side);
// The model's start mark, and then each target without its end mark.
GecPacked gec_pack_decoder_input(GecTape *tape, const GecTransformer *model, const GecExample *examples,
                                 int n_examples);

// BERT's last hidden states for the sources; zeroed if `bert` is NULL.
GecMemory gec_bert_states(GecTape *tape, const GecBert *bert, const GecExample *examples, int n_examples,
                          float dropout);

typedef struct {
    const GecExample *examples;
    int n_examples;
    GecMemory bert;
    GecDropouts dropouts;
    float smoothing;
} GecPairBatch;

// Adds the batch's summed loss to `sums`, and returns the number of target pieces.
int gec_transformer_loss(GecTape *tape, const GecTransformer *model, const GecPairBatch *batch,
                         GecLossSums *sums);
