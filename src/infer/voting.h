// Combines several systems' corrections of a sentence by voting on their edits (Tarnavskyi et al. 2022).
#pragma once

#include "score/errant/annotator.h"

// Makes the edits that at least `min_votes` of the hypotheses share. Of two that clash, the one with more
// votes stands, or else that of the earlier system.
char *gec_vote(const GecAnnotator *annotator, GecWords source, const GecWords *hypotheses, size_t count,
               int min_votes, GecArena *arena, GecError *err);
