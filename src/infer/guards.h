// Guards: the edits that no corrector may make, since they would be worse than none.
#pragma once

#include "text/edits.h"

typedef struct {
    GecTokens tokens;
    // For each byte of the text that the tokens are from: whether it is left alone, and whether that is
    // because the model cannot read it. Without the latter, numbers are not guarded.
    const bool *is_kept, *is_unreadable;
    size_t first_editable;                     // the tokens before it are only context
    bool starts_in_sentence, ends_in_sentence; // or may do so, if the text is hard-wrapped
} GecGuardedLine;

// Whether replacing tokens [start, end), or inserting there, would touch text that must be kept.
bool gec_touches_kept(const GecGuardedLine *line, size_t start, size_t end);

// Where a corrector split a sentence: before the line's tokens offset + items[i].
typedef struct {
    size_t offset;
    const size_t *items; // rising
    size_t count;
} GecCuts;

// Drops the edits that touch kept text, alter a number, add words beside unreadable text, or complete a
// sentence that the model saw only a part of. Edits that touch each other are judged as one.
bool gec_drop_forbidden(const GecGuardedLine *line, GecCuts cuts, GecEdits *edits, GecArena *arena,
                        GecError *err);
