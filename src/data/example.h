// A sentence pair as models read it.
#pragma once

#include "base/ids.h"

// Every seq2seq vocabulary starts with these. BART's and BERT's put GEC_ID_START before each sentence; the
// others never use it. No text encodes to GEC_ID_UNKNOWN, so noise uses that as its mask.
enum { GEC_ID_START, GEC_ID_PAD, GEC_ID_END, GEC_ID_UNKNOWN, GEC_N_SPECIAL_IDS };
enum { GEC_ID_MASK = GEC_ID_UNKNOWN };

// Turns a sentence round in place. Its start and end marks, if it has them, stay where they are.
static inline void gec_reverse_pieces(GecIds ids)
{
    int first = ids.count && ids.items[0] == GEC_ID_START;
    int last = ids.count - 1 - (ids.count && ids.items[ids.count - 1] == GEC_ID_END);
    for (; first < last; first++, last--) {
        int32_t piece = ids.items[first];
        ids.items[first] = ids.items[last];
        ids.items[last] = piece;
    }
}

// Where a word starts in the source, and in BERT's pieces.
typedef struct {
    int32_t source, bert;
} GecWordStart;

typedef struct {
    GecIds source, target; // each ends in GEC_ID_END; decoding needs no target
    GecIds bert;           // the source in BERT's pieces, from [CLS] to [SEP]; empty without BERT
    // For a model that adds BERT. They rise from above 0 on both sides, and so cut both into as many parts.
    const GecWordStart *word_starts;
    int n_word_starts;
    GecIds unprefixed; // the source without its task prefix, which a correction does not copy; or empty
} GecExample;
