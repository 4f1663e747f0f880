// The forms of English verbs, for the tags $TRANSFORM_VERB_A_B.
#pragma once

#include <stdio.h>

#include "base/tally.h"
#include "score/errant/lexicon.h"

enum { GEC_N_VERB_FORMS = 5 };
extern const char *const gec_verb_form_names[GEC_N_VERB_FORMS]; // VB, VBZ, VBG, VBD and VBN

// Writes a table as GECToR's verb-form-vocab.txt, with lines such as "go_goes:VB_VBZ". Of two forms that both
// exist, the one that `counts` has more often wins.
bool gec_verb_forms_write(FILE *stream, const GecLexicon *lexicon, const GecTally *counts, GecError *err);
