// What BERT makes of the words of tokenised sentences, each judged by its first piece. A sentence that is
// too long for BERT is read in overlapping windows.
#pragma once

#include "base/utf8.h"
#include "bert/bert.h"
#include "data/wordpiece.h"

#define GEC_WRONG_ABOVE 0.5

typedef struct {
    const GecBert *bert;
    const GecWordPiece *wordpiece;
    GecTape *tape;
} GecWordReader;

// Each word's probability of being wrong, sentence after sentence. BERT must have a GED head.
float *gec_words_detect(const GecWordReader *reader, GecWords sentences, GecArena *arena, GecError *err);

// Likewise [words, gec_bert_ged_labels]: the probability of each label.
float *gec_words_label(const GecWordReader *reader, GecWords sentences, GecArena *arena, GecError *err);

// [sentences, width]: the last layer's state of word `places[i]` in sentence i.
float *gec_word_states(const GecWordReader *reader, GecWords sentences, const int *places, GecArena *arena,
                       GecError *err);
