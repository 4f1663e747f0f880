// The settings of [tagger], [combine] and [distill].
#pragma once

#include "base/option.h"

typedef struct {
    bool enabled;
    int tags, min_count;
} GecTaggerSection;

typedef struct {
    bool enabled;
    GecCorpusNames members; // paths of configs
} GecCombineSection;

typedef struct {
    bool enabled, tokenized;
    const char *teacher;
    GecCorpusNames text; // paths or patterns
    int max_sentences;
} GecDistillSection;
