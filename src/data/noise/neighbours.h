// Confusion sets without a spell checker: the known words that are spelt most like a given one.
#pragma once

#include "data/noise/inventory.h"

enum { GEC_MAX_NEIGHBOURS = 20 };

typedef struct GecNeighbours GecNeighbours;

const GecNeighbours *gec_neighbours_index(GecFrequencyList words, GecArena *arena, GecError *err);

// Other words within two edits, the nearest first and then the most frequent. Returns how many. Numbers and
// punctuation have no neighbours, and are none.
size_t gec_neighbours_find(const GecNeighbours *neighbours, const char *word,
                           const char *found[GEC_MAX_NEIGHBOURS]);
