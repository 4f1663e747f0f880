// The settings of [pseudo] and [masking].
#pragma once

#include "base/option.h"
#include "data/noise/maskgec.h"
#include "data/noise/settings.h"

typedef struct {
    bool enabled;
    GecCorpusNames text; // paths or patterns
    int max_sentences, window;
    bool tokenized;
    GecNoiseSettings noise;
    double beta;
    int beam;
} GecPseudoSection;

typedef struct {
    bool enabled;
    GecMaskSettings settings;
} GecMaskingSection;
