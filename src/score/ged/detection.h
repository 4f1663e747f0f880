// Token-level error detection: which words are marked wrong.
#pragma once

#include "data/corpus/table.h"
#include "score/judgement.h"
#include "score/warnings.h"

// Takes the labels of a table for scoring, where they have no type.
bool gec_labels_of_table(const GecTable *table, GecWarnings *warnings, GecArena *arena, GecM2 *labels,
                         GecError *err);

// A word is wrong if an edit of the block's first annotator covers it. An insertion covers the word after
// it or, at the end, the last. The two must have as many blocks; words that differ are a failure.
bool gec_judge_detection(const GecM2 *hypothesis, const GecM2 *gold, GecArena *arena,
                         GecJudgements *sentences, GecError *err);
