// The settings of [mlm] and [ged].
#pragma once

#include "base/option.h"

typedef enum { CONFIG_FINAL_INSERT_LAST, CONFIG_FINAL_INSERT_DROP } GecConfigFinalInsert;
typedef enum { CONFIG_LABELS_BINARY, CONFIG_LABELS_TYPES } GecConfigLabels;

// [mlm] and [ged]. If either is enabled, so is [bert].
typedef struct {
    bool enabled;
    GecCorpusNames train; // data.train, unless the section has its own
    GecCorpusNames leave_out;
    int epochs, max_updates, batch, update_freq, max_pieces, warmup, frozen_layers;
    double lr, dropout, clip_norm, weight_decay;
    GecConfigFinalInsert final_insert; // [ged] only
    GecConfigLabels labels;            // likewise
} GecTuningSection;
