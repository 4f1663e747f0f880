// The source as a draft (Sun et al. 2021). A correction mostly copies, so the pieces that a hypothesis would
// copy next join the prefix tree ahead of time, and one pass of the model reads them all. A search that then
// takes them finds their choices waiting; one that does not has lost only time.
#pragma once

#include "infer/search/frontier.h"

// gec_prefix_child, keeping track of the child's position in the source.
int32_t gec_draft_follow(GecPrefixTree *tree, int32_t parent, int32_t piece, GecIds source, GecError *err);

// Asks for up to `length` pieces after the row's node. Returns the last node, held, or GEC_NO_NODE on
// failure.
int32_t gec_draft(GecFrontier *frontier, GecPassRow row, int length, GecError *err);
