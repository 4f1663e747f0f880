// A stretch of the clean text, made noisy, encoded and cut into batches.
#pragma once

#include <stdatomic.h>

#include "data/batches.h"
#include "data/noise/clean_text.h"
#include "data/vocab/vocab.h"
#include "train/pseudo/pair_generator.h"

enum { GEC_MAX_NOISE_THREADS = 8 };

typedef struct {
    const GecCleanFiles *text;
    GecPairGenerator generator;
    GecReverseSpec reverse; // without a path if nothing is back-translated
    const GecVocab *vocab;
    int window_sentences, max_pieces, max_tokens;
    int n_threads; // changes no result
} GecPseudoSpec;

typedef struct {
    int epoch;
    size_t number; // of the window in its epoch
} GecShuffleBufferId;

// Starts zeroed, and keeps its memory from one filling to the next.
typedef struct {
    GecShuffleBufferId id;
    const GecExample *examples; // batch after batch
    size_t *batch_starts;       // [n_batches + 1]
    size_t n_batches, n_too_long;
    GecArena *arenas[GEC_MAX_NOISE_THREADS];
} GecShuffleBuffer;

// An epoch's windows are all but equal in size.
size_t gec_shuffle_buffer_count(const GecPseudoSpec *spec);
size_t gec_shuffle_buffer_start(const GecPseudoSpec *spec, size_t number);

// `reader` stands at the start of window->id. Gives up, and fails, soon after `*must_stop` is set.
bool gec_shuffle_buffer_fill(GecShuffleBuffer *window, const GecPseudoSpec *spec, GecCleanReader *reader,
                             GecReverse *reverse, const atomic_bool *must_stop, GecError *err);
void gec_shuffle_buffer_free(GecShuffleBuffer *window);
