// Parses an edited document again, to be sure that only its prose has changed.
#pragma once

#include "proofread/source_edits.h"

// Drops the groups of sorted edits that would change how the document's markup is read, as a comma may end
// emphasis in Markdown.
bool gec_edits_keep_markup(GecMarkup markup, const GecProse *prose, size_t n_groups, GecEdits *edits,
                           GecError *err);
