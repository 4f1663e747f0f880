// Drops the edits that go against the writer's own choices. Edits that touch stand or fall together.
#pragma once

#include "proofread/parse_line.h"

// `ignored` ends in NULL, or is NULL. Each is a type, as "R:VERB:SVA", a category, as "VERB", or an
// operation.
bool gec_check_error_types(const char *const *ignored, GecError *err);
void gec_drop_ignored(const char *const *ignored, GecEdits *edits);

// Of raw text, before the edits are placed. The others get the case of their surroundings.
bool gec_respect_writer(const GecParsedLine *parsed, const GecLexicon *lexicon, GecEdits *edits,
                        GecArena *arena, GecError *err);

// Of raw text, once they are placed: those that only move spaces because of how the text was tokenised.
void gec_drop_respacing(const GecWrittenLine *line, GecEdits *edits);
