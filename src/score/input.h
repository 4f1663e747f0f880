// The files that can be scored, told apart by content. Each is read once, so any may be a pipe.
#pragma once

#include "score/errant/annotator.h"
#include "score/warnings.h"

typedef struct {
    const char *name;
    GecLines lines;
} GecInput;

bool gec_input_read(const char *path, GecArena *arena, GecInput *input, GecError *err);

bool gec_input_is_m2(const GecInput *input);
bool gec_input_has_columns(const GecInput *input); // its first line of text has a tab between words
bool gec_input_has_labels(
    const GecInput *input); // on most lines, the second column is a label such as c or i

// One line for each of `gold`'s sentences, from plain text, from M2 (its edits applied) or from rows of
// id<TAB>source<TAB>text. MuCGEC's marks stand for the source. Empty lines past the last sentence are
// dropped; any other difference in number fails.
bool gec_input_sentences(const GecInput *input, const GecM2 *gold, GecArena *arena, GecLines *sentences,
                         GecError *err);

// Sentences with their corrected versions, not yet cut into tokens.
typedef struct {
    const char *source;
    GecWords corrections; // whole sentences
    size_t line;
} GecReference;

typedef GEC_LIST(GecReference) GecReferences;

// From rows of [id<TAB>]source<TAB>correction..., with MuCGEC's marks for "no error" and "cannot be
// annotated". The second leaves a sentence without corrections.
bool gec_references_from_table(const GecInput *table, GecArena *arena, GecReferences *references,
                               GecError *err);
