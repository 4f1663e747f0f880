// Keeps the GED head's logits for the sentences that a fused corrector reads, so that BERT need not read them
// again as the detector.
#pragma once

#include "base/tally.h"
#include "bert/bert.h"
#include "data/example.h"

typedef struct {
    const GecBert *bert;
    GecArena *arena; // NULL while it keeps nothing
    GecTally sentences;
    GEC_LIST(const float *) logits; // in the order of `sentences`
} GecLabelMemo;

// Forgets all, and from now on keeps logits in `arena`, unless that is NULL.
void gec_label_memo_restart(GecLabelMemo *memo, GecArena *arena);

// `states` are those that `bert` gave the examples. It ignores any other BERT than its own; `memo` may be
// NULL.
bool gec_label_memo_add(GecLabelMemo *memo, const GecBert *bert, GecTape *tape, GecTensor *states,
                        const GecExample *examples, int n_examples, GecError *err);

// Sets *logits to [pieces, gec_bert_ged_labels], or to NULL if it has none. `memo` may be NULL.
bool gec_label_memo_find(const GecLabelMemo *memo, GecIds sentence, const float **logits, GecError *err);
