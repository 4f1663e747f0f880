// Align-and-Predict Decoding's guess at the piece that a hypothesis would copy next.
#pragma once

#include "data/example.h"

enum { GEC_UNALIGNED = -1 };

// The source piece after the one position that the hypothesis's shortest unambiguous suffix matches, or
// GEC_UNALIGNED. `source` ends in GEC_ID_END and `hypothesis` starts with it; its last `max_gram` pieces are
// enough.
int32_t gec_align(GecIds source, GecIds hypothesis, int max_gram);
