// A batch of sentences as rows, one after another. Nothing is padded.
#pragma once

#include "base/ids.h"
#include "tensor/tape.h"

// Which rows belong to which sentence.
typedef struct {
    const GecSpan *spans; // on the device
    int n_sentences, max_length;
} GecLayout;

typedef struct {
    const int32_t *ids, *positions; // [n_rows], on the device
    int n_rows;
    GecLayout layout;
    GecLayout words; // the same rows by word, for a caller that needs that
} GecPacked;

// `sentences` may be NULL on a tape that has failed.
GecPacked gec_pack(GecTape *tape, const GecIds *sentences, int n_sentences);
