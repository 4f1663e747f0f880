// Turns the edits of a passage into edits of the document's own bytes.
#pragma once

#include "text/edits.h"
#include "text/markup/markup.h"

// Appends those that touch no markup to `placed`, escaped. Line breaks stay, so an edit across one becomes
// two. Their tokens no longer count: those that stand or fall together get the same first_token, *n_groups,
// which then rises.
bool gec_edits_to_source(GecMarkup markup, const GecPassage *passage, GecEdits edits, size_t *n_groups,
                         GecArena *arena, GecEdits *placed, GecError *err);

void gec_edits_sort(GecEdits edits); // by their bytes
