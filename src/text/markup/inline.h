// What stands within the sentences of any format: line breaks, invisible characters, tags, entities, code,
// mathematics, addresses and placeholders.
#pragma once

#include "text/markup/prose.h"

// Adds the source's bytes [start, end) to the passage at hand.
void gec_scan_inline(GecProse *prose, const char *start, const char *end);
