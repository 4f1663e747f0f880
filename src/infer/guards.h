// Guards: the edits that no corrector may make, since they would be worse than none.
#pragma once

#include "text/edits.h"

typedef struct {
    GecTokens tokens;
    // A flag for each byte of the text. `is_unreadable` marks only URLs, code and unknown characters. It is
    // NULL under --edit-all, which also turns off the guard on numbers.
    const bool *is_protected, *is_unreadable;
    bool starts_in_sentence, ends_in_sentence; // or may do so, as a heading or a list item may
} GecGuardedLine;

// Whether replacing tokens [start, end), or inserting there, would touch protected text.
bool gec_touches_protected(const GecGuardedLine *line, size_t start, size_t end);

// Where a corrector split a sentence: before the line's tokens offset + items[i].
typedef struct {
    size_t offset;
    const size_t *items; // rising
    size_t count;
} GecCuts;

// Drops the edits that touch protected text, alter a number, add words beside unreadable text, or complete a
// sentence that the model saw only a part of. Edits that touch each other are judged as one.
bool gec_drop_forbidden(const GecGuardedLine *line, GecCuts cuts, GecEdits *edits, GecArena *arena,
                        GecError *err);
