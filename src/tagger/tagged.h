// A sentence that tags have changed, with the probability of each change.
#pragma once

#include "tagger/tags.h"

// Log-probabilities of the tags that deleted words just before a word, and of those that made the word.
typedef struct {
    float deleted_before, made;
} GecTagTrace;

typedef struct {
    GecWords words;
    const GecTagTrace *traces; // [words.count + 1], the last for the end; NULL if nothing has changed
} GecTagged;

typedef struct {
    const char *name; // NULL keeps the word
    float log_prob;
} GecWordTag;

// `tags` has one for the start of the sentence, and then one for each word.
bool gec_tags_apply(const GecTagSet *set, GecTagged sentence, const GecWordTag *tags, GecArena *arena,
                    GecTagged *result, GecError *err);

// Whether gec_tagged_text gives a capital to a sentence that begins with `first_word`.
bool gec_takes_capital(GecWords source, const char *first_word);

// Its words, joined. It keeps the capital that `source` begins with, since a tagger can drop the first word,
// or make it lower case, without the other half of that change.
const char *gec_tagged_text(GecTagged sentence, GecWords source, GecArena *arena, GecError *err);
