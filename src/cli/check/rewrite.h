// Replaces a document by its corrected text, whole or not at all.
#pragma once

#include <stdint.h>

#include "base/arena.h"

typedef GEC_LIST(char) GecGrowingText;

typedef struct {
    const char *path;
    const char *encoding;         // as it was read; or NULL
    uint64_t stamp;               // from before that
    GecGrowingText before, after; // in UTF-8
} GecFixedFile;

// The file keeps its mode and its encoding. It fails unless `before` spells the file's very bytes.
bool gec_rewrite(const GecFixedFile *rewrite, GecArena *arena, GecError *err);
