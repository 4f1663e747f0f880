// Tunes BERT on learner text: to restore masked pieces (MLM), or to find the wrong words (GED).
#pragma once

#include "bert/bert.h"
#include "data/vocab/vocab.h"
#include "train/task.h"

typedef struct {
    GecWordPieces pieces;
    const bool *is_wrong;  // [pieces.n_words]
    const uint8_t *labels; // likewise, for the wrong ones; NULL if all are GEC_LABEL_WRONG
} GecLabelledSentence;

typedef struct {
    const GecLabelledSentence *items;
    size_t count;
} GecLabelledSet;

typedef struct {
    GecBertHead head;
    const GecBert *bert;        // with that head
    const GecVocab *bert_vocab; // for MLM
    GecLabelledSet train, dev;
    int batch_sentences, n_frozen_layers;
    float dropout;
    uint64_t seed;
} GecTuningSpec;

GecTask *gec_tuning_task(const GecTuningSpec *spec, GecArena *arena, GecError *err);
