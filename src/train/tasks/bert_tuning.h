// Tunes BERT on learner text: to restore masked pieces (MLM), or to find the wrong words (GED).
#pragma once

#include "bert/bert.h"
#include "train/task.h"
#include "train/tasks/labelled_set.h"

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
