// The settings of [data].
#pragma once

#include "base/option.h"
#include "data/corpus/references.h"

typedef struct {
    bool enabled;
    const char *root, *encoding, *columns;
    GecCorpusNames train, dev; // never empty
    GecCorpusNames dev_excludes;
    GecTokenizing tokenize;
    bool drop_unchanged;
    int annotator, max_pieces, max_dev_sentences;
} GecDataSection;
