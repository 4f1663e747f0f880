// A sentence pair as models read it.
#pragma once

#include "base/ids.h"

// The corrector's vocabulary starts with these.
enum { GEC_ID_UNUSED, GEC_ID_PAD, GEC_ID_END, GEC_ID_UNKNOWN, GEC_N_SPECIAL_IDS };

typedef struct {
    GecIds source, target; // each ends in GEC_ID_END; decoding needs no target
    GecIds bert;           // the source in BERT's pieces, from [CLS] to [SEP]; empty without BERT
} GecExample;
