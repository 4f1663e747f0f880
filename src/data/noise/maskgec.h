// MaskGEC (Zhao & Wang 2020): corrupts the sources of real pairs, anew each epoch.
#pragma once

#include "data/vocab/vocab.h"

typedef enum {
    GEC_MASK_PADDING,
    GEC_MASK_RANDOM,
    GEC_MASK_FREQUENCY,
    GEC_MASK_HOMOPHONE,
    GEC_MASK_MIXED, // for each sentence, one of the four or no change
} GecMaskScheme;

typedef struct {
    GecMaskScheme scheme;
    double rate;
    const char *unihan; // Unihan_Readings.txt; read only if the scheme has homophones
} GecMaskSettings;

typedef struct GecMasker GecMasker;

bool gec_mask_settings_check(const GecMaskSettings *settings, GecError *err);

// Pieces are counted in the examples' targets. The masker lives in `arena`.
const GecMasker *gec_masker_new(const GecMaskSettings *settings, const GecVocab *vocab,
                                const GecExample *examples, size_t n_examples, GecArena *arena,
                                GecError *err);

// Writes source.count ids to `masked`. Special ids stay. `key` is one sentence's in one epoch.
void gec_mask_source(const GecMasker *masker, uint64_t key, GecIds source, int32_t *masked);
