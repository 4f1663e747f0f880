// The tags that take a sentence one pass towards its correction.
#pragma once

#include "data/corpus/corpus.h"
#include "score/errant/annotator.h"
#include "tagger/tags.h"

typedef struct {
    const char *tag;   // NULL keeps the word
    const char *later; // an insertion after it that must wait for another pass; or NULL
} GecWordLabel;

typedef struct {
    GecWords words;
    GecWordLabel *labels; // for the start and then each word; NULL if the pair is too long to align
} GecLabelledWords;

typedef struct {
    const GecAnnotator *annotator; // of words, not characters
    const GecTagSet *set;
    bool takes_any_tag; // otherwise it prefers those of the set
} GecLabeller;

bool gec_label_pair(const GecLabeller *labeller, GecPair pair, GecArena *arena, GecLabelledWords *labelled,
                    GecError *err);
