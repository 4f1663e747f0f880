// A source and its correction resemble each other. That tells a file that was misread from a sound one.
#pragma once

#include "data/corpus/references.h"

// From 0 to 1: the Dice coefficient of the character trigrams at the start of the two texts. It ignores
// letter case and spaces, and so tokenisation.
double gec_resemblance(const char *a, const char *b);

#define GEC_ALIKE 0.5 // few unrelated sentences reach it

// Counts pairs that are long enough to judge, and those among them that have next to nothing in common.
typedef struct {
    size_t n_judged, n_unrelated;
} GecPairTally;

void gec_pair_tally_add(GecPairTally *tally, const char *source, const char *correction);
bool gec_are_mostly_unrelated(GecPairTally tally);

// Fails if the corrections have slipped against their sources for several lines in a row. `name` is the
// file's whose lines the references count.
bool gec_check_not_shifted(GecReferences references, const char *name, GecError *err);

// Likewise, and if most corrections are unrelated to their sources.
bool gec_check_parallel(GecReferences references, const char *name, GecError *err);

// Sets *warning if most sources start with an instruction, as "fix: ", that their corrections lack.
bool gec_find_task_prefix(GecReferences references, const char *name, GecArena *arena, const char **warning,
                          GecError *err);
