// From lines of clean text to noisy pairs.
#pragma once

#include "data/noise/noiser.h"
#include "text/style.h"
#include "train/pseudo/reverse.h"

enum {
    GEC_NOISE_SAMPLE = 50000, // the first lines, from which words and letters are learnt
    GEC_NOISE_CHUNK = 512,    // lines worth making at a time
};

// Threads may share one.
typedef struct {
    const GecNoiser *noiser;
    GecTextStyle style;
    bool is_tokenized; // the lines are already
    uint64_t seed;
} GecPairGenerator;

// Fills in the style and the noiser. `real` may be empty.
bool gec_pair_generator_learn(GecPairGenerator *generator, const GecNoiseSettings *settings, GecPairs real,
                              GecWords sample, GecArena *arena, GecError *err);

typedef struct {
    GecWords lines; // none blank
    size_t first;   // its number in the whole text
    int epoch;
} GecCleanLines;

// Returns a source and a target for each line: a function of the seed, the epoch and the line's number.
// `reverse` is needed if back-translation has a share.
GecPair *gec_generate_pairs(const GecPairGenerator *generator, GecReverse *reverse, GecCleanLines clean,
                            GecArena *arena, GecError *err);
