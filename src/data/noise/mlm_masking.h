// What a masked language model is asked to restore (Devlin et al. 2019).
#pragma once

#include "base/random.h"
#include "data/vocab/vocab.h"

enum { GEC_MAX_MASK_PICKS = 20 };

typedef struct {
    int count;
    int positions[GEC_MAX_MASK_PICKS];     // ascending
    int32_t originals[GEC_MAX_MASK_PICKS]; // the pieces that stood there
} GecMaskPicks;

// Picks 15% of [CLS] pieces [SEP], never those two, and changes `ids` in place: a pick becomes [MASK] (80%),
// a random piece (10%) or stays. There is at least one pick, unless nothing stands between the two.
GecMaskPicks gec_mask_pieces(GecIds ids, const GecVocab *bert_vocab, GecRandom *random);
