// Groups an alignment's steps into edits such as a person would mark.
#pragma once

#include "score/errant/align.h"
#include "score/errant/typed_edit.h"

typedef enum {
    MERGE_BY_RULES, // ERRANT's
    MERGE_ADJACENT, // all substitutions, insertions and deletions in a row make one edit
} GecMerging;

// Appends the edits, without types. A transposition is always an edit by itself.
bool gec_errant_merge(const GecErrantPair *pair, GecAlignment alignment, GecMerging merging, GecArena *arena,
                      GecTypedEdits *edits, GecError *err);
