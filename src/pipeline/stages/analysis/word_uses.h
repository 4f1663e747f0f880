// Samples right and wrong uses of a few words from a corpus, after Figure 1 of Kaneko et al. 2020.
#pragma once

#include "base/utf8.h"
#include "data/corpus/corpus.h"

enum { GEC_MAX_PLOTTED_WORDS = 8 };

typedef struct {
    GecWords words; // those that have both kinds of use
    size_t count;
    // [count] each
    const char **sentences;
    int *positions, *word_ids, *is_wrong;
} GecWordUses;

typedef struct {
    GecWords words;  // at most eight; if none, the paper's for English, or else those most often wrong
    size_t max_uses; // of each kind, for each word
    uint64_t seed;
} GecUseSampling;

// A wrong use is a source word that an edit replaces or deletes. A right use is a word of a correction or,
// where there are only labels, one that is not marked. Each word gets as many of one as of the other.
bool gec_word_uses_sample(GecPairs pairs, GecUseSampling sampling, GecArena *arena, GecWordUses *uses,
                          GecError *err);
