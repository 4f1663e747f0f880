// A system's output, or a reference, as one line for each gold sentence.
#pragma once

#include "data/corpus/table.h"

// From plain text, from M2 (its edits applied), or from a table with ids or a header. MuCGEC's marks stand
// for the source. Empty lines past the last sentence are dropped; any other difference in number fails.
bool gec_input_sentences(const GecInput *input, const GecM2 *gold, GecArena *arena, GecLines *sentences,
                         GecError *err);
