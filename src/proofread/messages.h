// Says what an edit does and why, in a writer's words.
#pragma once

#include "text/edits.h"

// As "Use 'goes': the verb must agree with its subject". The edit is of `line`'s bytes.
const char *gec_edit_message(const GecEdit *edit, const char *line, GecArena *arena, GecError *err);
