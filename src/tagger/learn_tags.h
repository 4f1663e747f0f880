// Learns a tagger's tags, and its word lists, from pairs.
#pragma once

#include "tagger/labels.h"

typedef struct {
    int max_tags, min_count;
} GecTagLimits;

// Of the changes that the pairs need.
typedef struct {
    size_t n_changes, n_covered; // the latter by the tags that were kept
} GecTagCoverage;

// An English annotator adds the forms of verbs, and its words to those of the corrections.
GecTagSet *gec_tag_set_learn(GecPairs pairs, const GecAnnotator *annotator, GecTagLimits limits,
                             GecTagCoverage *coverage, GecError *err);

// For a tagger that comes without its table of verbs. To be freed.
char *gec_english_verb_forms(GecError *err);

// A speller's list: the words of the corrections, and those of the lexicon, which may be NULL. To be freed.
char *gec_learn_spellings(GecPairs pairs, const GecLexicon *lexicon, GecError *err);
