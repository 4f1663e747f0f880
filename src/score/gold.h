// Gold edits from whatever a test set comes as.
#pragma once

#include "data/corpus/input.h"
#include "data/corpus/m2.h"
#include "data/corpus/references.h"
#include "score/errant/annotator.h"

// Adds the edits that turn the block's source into `corrected` as annotator `number`'s, or a noop.
bool gec_block_add_correction(GecM2Block *block, int number, GecWords corrected,
                              const GecAnnotator *annotator, GecArena *scratch, GecArena *arena,
                              GecError *err);

// Fills the blocks of `gold`, which has one for each reference, with its tokens and the edits of its
// corrections.
bool gec_gold_extract(GecReferences references, GecLanguage language, GecArena *arena, GecM2 *gold,
                      GecError *err);

bool gec_gold_is_in_characters(const GecM2 *gold); // every source token is one

// Edits over words become edits over characters, extracted anew from each annotator's corrected sentence.
// Edits that cannot be applied are left out. A file that is in characters already stays as it is.
bool gec_gold_in_characters(const GecM2 *gold, GecArena *arena, GecM2 *in_characters, GecError *err);
