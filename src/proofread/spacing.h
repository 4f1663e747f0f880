// Places edits in a line's bytes, with the spaces and the quotes that its writer would have used.
#pragma once

#include "text/edits.h"
#include "text/layout.h"

typedef struct {
    const char *text;
    GecTokens tokens;
    bool is_tokenized; // a space then stands between any two tokens, and quotes are as the model gives them
    GecTextStyle style;
    GecTypography typography;
} GecWrittenLine;

// Fills each edit's bytes, and drops the edits that would change none.
bool gec_edits_place(GecEdits *edits, const GecWrittenLine *line, GecArena *arena, GecError *err);
