// Changes the case of a word's letters, whatever the locale.
#pragma once

#include <unicode/uchar.h>

#include "base/arena.h"

// The first character goes through `first` and the others through `rest`, each unless it is NULL.
char *gec_recase(const char *text, UChar32 (*first)(UChar32), UChar32 (*rest)(UChar32), GecArena *arena,
                 GecError *err);
