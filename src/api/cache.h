// What a corrector proposed for recent sentences. Guards and the floor come later, so they may differ.
#pragma once

#include "base/tally.h"
#include "infer/corrector.h"

typedef struct {
    GecArena *arena;
    GecTally keys;
    GEC_LIST(const GecCandidates *) values; // as the keys are ordered
} GecCacheGeneration;

// It starts zeroed but for `max_bytes`, where 0 keeps nothing. When the young generation is full, the old one
// is dropped.
typedef struct {
    size_t max_bytes;
    GecCacheGeneration young, old;
} GecSentenceCache;

void gec_cache_free(GecSentenceCache *cache);

// Of an input with one λ.
const char *gec_cache_key(const GecCorrectorInput *input, GecArena *arena, GecError *err);

// Sets *found to a copy, or to NULL.
bool gec_cache_find(GecSentenceCache *cache, const char *key, size_t n_tokens, GecArena *arena,
                    GecCandidates **found, GecError *err);
bool gec_cache_add(GecSentenceCache *cache, const char *key, const GecCandidates *candidates, size_t n_tokens,
                   GecError *err);

GecCandidates *gec_candidates_copy(const GecCandidates *candidates, size_t n_tokens, GecArena *arena,
                                   GecError *err);
