// The letters that real learners got wrong within words, such as an ending or an accent. Unlike the edit
// table's errors, these can befall a word that the learners never got wrong.
#pragma once

#include "base/random.h"
#include "base/utf8.h"
#include "data/corpus/corpus.h"

typedef struct GecWordForms GecWordForms;

// Keeps the changes that occur in two words or more. The result lives in `arena`.
const GecWordForms *gec_word_forms_learn(GecPairs pairs, GecArena *arena, GecError *err);

// Makes each change `scale` times as often as the learners did, and at most one in a word.
bool gec_word_forms_apply(const GecWordForms *forms, double scale, GecWords words, GecRandom *random,
                          GecArena *arena, GecError *err);
