// Token-level error detection: which words are marked wrong.
#pragma once

#include "score/input.h"
#include "score/judgement.h"

// Reads token<TAB>c|i lines, with an empty line after each sentence. Each "i" becomes an edit over its word.
bool gec_labels_parse(const GecInput *input, GecWarnings *warnings, GecArena *arena, GecM2 *labels,
                      GecError *err);

// A word is wrong if an edit of the block's first annotator covers it. An insertion covers the word after
// it or, at the end, the last. The two must have as many blocks; words that differ are a failure.
bool gec_judge_detection(const GecM2 *hypothesis, const GecM2 *gold, GecArena *arena,
                         GecJudgements *sentences, GecError *err);
