// Finds the sentences that two corpora share. Spacing and the shapes of quotes and dashes are ignored, since
// tokenisers differ.
#pragma once

#include "data/corpus/corpus.h"
#include "data/corpus/m2.h"

typedef GEC_LIST(uint64_t) GecSentenceSet; // starts zeroed

// The first two add the sources.
bool gec_sentence_set_add_pairs(GecSentenceSet *set, GecPairs pairs, GecArena *arena, GecError *err);
bool gec_sentence_set_add_blocks(GecSentenceSet *set, const GecM2 *m2, GecArena *arena, GecError *err);

bool gec_sentence_set_add_lines(GecSentenceSet *set, GecWords lines, GecArena *arena, GecError *err);

bool gec_sentence_set_has(const GecSentenceSet *set, GecWords sentence);

// A set is its sentences' fingerprints, sorted.
uint64_t gec_fingerprint(GecWords sentence);
void gec_sentence_set_sort(GecSentenceSet *set);
bool gec_sentence_set_holds(const GecSentenceSet *set, uint64_t fingerprint);
