// A whole sequence-to-sequence model: the Transformer, any BERT that is fused in, and their vocabularies.
#pragma once

#include "base/digest.h"
#include "bert/bert.h"
#include "data/vocab/vocab.h"
#include "seq2seq/transformer.h"

// Owns everything but the device.
typedef struct {
    GecDevice *device;
    GecTransformer *transformer;
    GecVocab *vocab;
    GecBert *bert;         // NULL without fusion; it keeps its GED head if it was tuned with one
    GecVocab *bert_vocab;  // NULL without fusion
    bool is_right_to_left; // it writes its targets as gec_reverse_pieces leaves them
    char *prefix;          // names the task before each source, as "gec: "; or NULL

} GecSeq2Seq;

void gec_seq2seq_release(GecSeq2Seq *seq2seq);                                       // frees its parts
bool gec_seq2seq_set_prefix(GecSeq2Seq *seq2seq, const char *prefix, GecError *err); // "" for none
int gec_seq2seq_vocab_size(const GecSeq2Seq *seq2seq);

// Fills the source side of `example` from tokenised text.
bool gec_seq2seq_encode(const GecSeq2Seq *seq2seq, const char *text, GecArena *arena, GecExample *example,
                        GecError *err);
