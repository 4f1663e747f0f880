// A sentence with its lemmas, parts of speech and dependencies.
#pragma once

#include <stddef.h>

// A token as a tagger and a parser describe it, in the labels of spaCy's English models.
typedef struct {
    const char *text, *lemma;
    const char *tag;  // Penn Treebank: "VBZ"
    const char *upos; // universal: "AUX"
    const char *dep;  // "auxpass"
    size_t head;      // an index into the sentence; a root's is its own
} GecParsedToken;

typedef struct {
    const GecParsedToken *items;
    size_t count;
} GecParse;
