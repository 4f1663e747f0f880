// A system's output, or a reference, as one line for each gold sentence.
#pragma once

#include "data/corpus/table.h"

// From plain text, from M2 (its edits applied), from a table or from MultiGEC's essays. MuCGEC's marks stand
// for the source. It may lack all the sentences that nobody annotated. Empty lines past the last sentence are
// dropped; any other difference in number fails. Of `options`, it takes `columns` and `holds_output`.
bool gec_input_sentences(const GecInput *input, const GecM2 *gold, GecTableOptions options, GecArena *arena,
                         GecLines *sentences, GecError *err);
