// Sentences with their corrections, and the one rule by which raw ones are cut into tokens, whether they are
// to train on, to tune on or to score.
#pragma once

#include "base/utf8.h"
#include "text/style.h"

// A sentence with its corrected versions, not yet cut into tokens.
typedef struct {
    const char *source;
    GecWords corrections; // whole sentences, one for each annotator; NULL where one gave none
    size_t line;
} GecReference;

typedef GEC_LIST(GecReference) GecReferences;

typedef enum { GEC_TOKENIZE_IF_RAW, GEC_TOKENIZE_ALWAYS, GEC_TOKENIZE_NEVER } GecTokenizing;

typedef struct {
    GecTokenizing tokenizing;
    GecTextStyle style;
    bool follows_style;  // otherwise the text is cut as suits its language
    bool leaves_chinese; // to a scorer, which cuts it itself; otherwise it always becomes characters
    bool is_settled;     // so the text has no say
} GecTokenizeRule;

// The rule that cuts any other text as this one cuts `references`.
GecTokenizeRule gec_tokenize_rule_settled(GecTokenizeRule tokenize_rule, GecReferences references);

// Replaces the sources and the corrections by their tokens, if the sources call for it.
bool gec_references_tokenize(GecReferences references, GecTokenizeRule tokenize_rule, GecArena *arena,
                             bool *was_tokenized, GecError *err);

enum { GEC_STYLE_SAMPLE = 4096 };

// The style of sources that stand `stride_bytes` apart, as the first members of pairs do, from a sample.
GecTextStyle gec_style_of_sources(const char *const *first, size_t count, size_t stride_bytes);
// Likewise, but `known` stands where they say little.
GecTextStyle gec_style_revised(GecTextStyle known, const char *const *first, size_t count,
                               size_t stride_bytes);
