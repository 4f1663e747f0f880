// Turns text into the pieces that a predictor reads, and the pieces that it writes into text.
#pragma once

#include "seq2seq/seq2seq.h"

typedef struct GecTextCodec GecTextCodec;
struct GecTextCodec {
    const void *state;
    int n_members;
    // Fills `n_members` examples, since each member of an ensemble reads its own BERT.
    bool (*encode)(const GecTextCodec *, const char *text, GecArena *, GecExample *sources, GecError *);
    char *(*decode)(const GecTextCodec *, GecIds pieces, GecArena *, GecError *);
    bool (*knows)(const GecTextCodec *, int32_t code_point); // NULL if it knows every character
};

// The members share a vocabulary. They and their array must outlive the result.
GecTextCodec gec_text_codec(const GecSeq2Seq *const *members, int n_members);
