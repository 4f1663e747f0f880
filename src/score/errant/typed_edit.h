// An edit with its error type, as ERRANT extracts it.
#pragma once

#include "base/arena.h"

// Tokens [start, end) of the source become tokens [corrected_start, corrected_end) of the correction.
typedef struct {
    size_t start, end;
    size_t corrected_start, corrected_end;
    const char *type;
} GecTypedEdit;

typedef GEC_LIST(GecTypedEdit) GecTypedEdits; // left to right, never overlapping
