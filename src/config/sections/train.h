// The settings of the sections that train a corrector, and of [ensemble].
#pragma once

#include "base/option.h"
#include "train/schedule.h"
#include "train/selection.h"

typedef struct {
    bool enabled;
    GecScheduleKind schedule;
    int warmup, epochs, max_updates, max_tokens, update_freq;
    double lr, clip_norm, beta1, beta2, weight_decay, label_smoothing, lr_shrink, min_lr;
    double dropout; // model.dropout, unless the section has its own
    // Only in a round: [train] and the later ones.
    double added_errors, added_forms, added_typos;
    int validations, validation_sentences, average;
    GecSelect select;
    GecCorpusNames train; // of [pretrain], and of a later round, whose default is data.train
    // Only in a later round.
    bool first_corpus_only, keep_unchanged;
} GecTrainSection;

enum { GEC_MAX_LATER_ROUNDS = 3 }; // [train.2] to [train.4]

enum { GEC_MAX_MEMBERS_A_DIRECTION = 8 };

typedef struct {
    bool enabled;
    int left_to_right, right_to_left;
} GecEnsembleSection;
