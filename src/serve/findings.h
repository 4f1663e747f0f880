// Edits as an editor shows them: each has something to underline, and none touches another.
#pragma once

#include "text/edits.h"

typedef struct {
    size_t start, end; // bytes of the text, never none
    const char *replacement, *type, *message;
    double confidence;
    bool is_insertion; // so what is underlined is only its neighbour
} GecFinding;

typedef GEC_LIST(GecFinding) GecFindingList;

enum { GEC_NO_ORIGIN = -1 };

// If the text was drawn from another, `origins` has each byte's place there, or GEC_NO_ORIGIN. A finding that
// is not one stretch of that other text is dropped. Otherwise `origins` is NULL.
bool gec_findings_make(const char *text, const int32_t *origins, GecEdits edits, GecArena *arena,
                       GecFindingList *findings, GecError *err);

size_t gec_utf16_units(const char *start, const char *end); // as editors count
