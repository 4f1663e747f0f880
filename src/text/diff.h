// Where two sequences of tokens differ: the stretches between those of a longest common subsequence.
#pragma once

#include "base/utf8.h"

typedef struct {
    size_t start, end;               // tokens of the source
    size_t target_start, target_end; // those that stand in their place
} GecDifference;

typedef GEC_LIST(GecDifference) GecDifferences; // left to right, with a common token between any two

bool gec_words_differences(GecWords source, GecWords target, GecArena *arena, GecDifferences *differences,
                           GecError *err);
