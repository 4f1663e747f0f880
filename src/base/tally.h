// Counts texts.
#pragma once

#include <stdint.h>

#include "base/arena.h"

typedef struct {
    const char *text;
    size_t count;
} GecTallied;

// Starts zeroed.
typedef struct {
    GEC_LIST(GecTallied) entries; // in order of first appearance
    uint32_t *slots;              // each 0, or an entry's place + 1
    size_t n_slots;
} GecTally;

// For an empty tally that will hold about so many texts: growing would take twice the time and memory.
bool gec_tally_reserve(GecTally *tally, size_t count, GecArena *arena, GecError *err);

// The text's entry, made with a count of 0 if need be. It may move at the next call.
GecTallied *gec_tally_enter(GecTally *tally, const char *text, GecArena *arena, GecError *err);
bool gec_tally_count(GecTally *tally, const char *text, GecArena *arena, GecError *err);
GecTallied *gec_tally_find(const GecTally *tally, const char *text); // or NULL

// Sorts the entries, the most counted first and equals by text. The tally finds nothing afterwards.
void gec_tally_rank(GecTally *tally);
