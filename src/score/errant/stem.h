// The Lancaster stemmer (Paice 1990).
#pragma once

#include "base/arena.h"

// `word` is in lower case.
char *gec_lancaster_stem(const char *word, GecArena *arena, GecError *err);
