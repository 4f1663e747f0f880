// The words and letters of a language, as a sample of its text has them.
#pragma once

#include "base/random.h"
#include "base/utf8.h"

enum { GEC_MAX_INVENTORY = 1 << 16 };

typedef struct {
    const char **items; // the most frequent first
    double *totals;     // of their counts
    size_t count;       // from 1 to GEC_MAX_INVENTORY
} GecFrequencyList;

typedef struct {
    GecFrequencyList words, letters;
    bool is_in_characters; // each letter is a token, as in Chinese
} GecInventory;

// `sentences` are tokenised. Fails if they have no letter.
bool gec_inventory_take(GecWords sentences, GecArena *arena, GecInventory *inventory, GecError *err);

const char *gec_frequency_list_sample(GecFrequencyList stock, GecRandom *random); // by frequency
bool gec_has_letter(const char *word);
