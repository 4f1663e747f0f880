// A whole sequence-to-sequence model: the Transformer, any BERT that is fused in, and their vocabularies.
#pragma once

#include "base/digest.h"
#include "bert/bert.h"
#include "data/vocab/vocab.h"
#include "seq2seq/transformer.h"

// A hypothesis may have max_length_a * (source pieces) + max_length_b pieces.
typedef struct {
    int beam, apd_max_gram;
    double length_penalty, max_length_a;
    int max_length_b;
    bool int8; // it was tuned and scored in int8, so a CPU uses int8 by default
} GecDecodeSettings;

// Owns everything but the device.
typedef struct {
    GecDevice *device;
    GecTransformer *transformer;
    GecVocab *vocab;
    GecBert *bert;         // NULL without fusion; it keeps its GED head if it was tuned with one
    GecVocab *bert_vocab;  // NULL without fusion
    bool is_right_to_left; // it writes its targets as gec_reverse_pieces leaves them
    GecDecodeSettings decode;
} GecSeq2Seq;

void gec_seq2seq_release(GecSeq2Seq *seq2seq); // frees its parts
int gec_seq2seq_vocab_size(const GecSeq2Seq *seq2seq);

// Fills the source side of `example` from tokenised text.
bool gec_seq2seq_encode(const GecSeq2Seq *seq2seq, const char *text, GecArena *arena, GecExample *example,
                        GecError *err);

// Of every weight, BERT's too.
bool gec_seq2seq_digest(const GecSeq2Seq *seq2seq, GecDigest *digest, GecError *err);

// Packing readies it for inference, after which it cannot be trained. Unpacking gives plain fp32.
bool gec_seq2seq_prepack(GecSeq2Seq *seq2seq, bool as_int8, GecError *err);
bool gec_seq2seq_unpack(GecSeq2Seq *seq2seq, GecError *err);
