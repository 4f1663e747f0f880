// The JSON of W&I+LOCNESS and FCE: an essay a line, as typed, with edits between offsets in characters.
#pragma once

#include "data/corpus/input.h"
#include "data/corpus/m2.h"
#include "data/corpus/references.h"
#include "text/style.h"

// Tokenised sentences, with the annotators' edits widened to whole tokens. Types are M, R, U, or UNK for an
// error that was only marked. An edit across two sentences joins them.
bool gec_essays_sentences(const GecInput *input, GecTextStyle style, GecArena *arena, GecM2 *m2,
                          GecError *err);

// Paragraphs as typed, with each annotator's version. An edit across two joins them.
bool gec_essays_paragraphs(const GecInput *input, GecArena *arena, GecReferences *paragraphs, GecError *err);
