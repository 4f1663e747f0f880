// What BERT makes of the words of tokenised sentences, each judged by its first piece. A sentence that is
// too long for BERT is read in overlapping windows.
#pragma once

#include "base/utf8.h"
#include "bert/label_memo.h"
#include "data/vocab/vocab.h"

#define GEC_WRONG_ABOVE 0.5

typedef struct {
    const GecBert *bert;
    const GecVocab *bert_vocab;
    GecTape *tape;
    GecLabelMemo *memo; // of sentences that need not be read again; or NULL
} GecBertReader;

// Each word's probability of being wrong, sentence after sentence. BERT must have a GED head.
float *gec_words_detect(const GecBertReader *reader, GecWords sentences, GecArena *arena, GecError *err);

// Likewise [words, gec_bert_ged_labels]: the probability of each label.
float *gec_words_label(const GecBertReader *reader, GecWords sentences, GecArena *arena, GecError *err);

// [sentences, width]: the last layer's state of word `positions[i]` in sentence i.
float *gec_word_states(const GecBertReader *reader, GecWords sentences, const int *positions, GecArena *arena,
                       GecError *err);
