// A token with all that alignment, merging and typing ask about it. Only this folder includes it.
#pragma once

#include "base/utf8.h"
#include "score/errant/parse.h"

// Penn tags, less the distinctions that no rule draws: JJR is JJ, VBP is VB, PRP$ is DT and so on.
// clang-format off
typedef enum {
    TAG_RARE, TAG_CD, TAG_NN, TAG_NNS, TAG_VB, TAG_VBD, TAG_VBG, TAG_VBN, TAG_VBZ, TAG_MD, TAG_JJ, TAG_RB,
    TAG_DT, TAG_PRP, TAG_IN, TAG_CC, TAG_POS, TAG_RP, TAG_TO, TAG_PUNCT,
} GecTag;

typedef enum {
    UPOS_X, UPOS_ADJ, UPOS_ADP, UPOS_ADV, UPOS_AUX, UPOS_CCONJ, UPOS_DET, UPOS_INTJ, UPOS_NOUN, UPOS_NUM,
    UPOS_PART, UPOS_PRON, UPOS_PROPN, UPOS_PUNCT, UPOS_SCONJ, UPOS_SPACE, UPOS_SYM, UPOS_VERB,
} GecUpos;

// DEP_ARGUMENT is a subject or an object.
typedef enum {
    DEP_OTHER, DEP_AUX, DEP_ACOMP, DEP_AMOD, DEP_ADVMOD, DEP_DET, DEP_PREP, DEP_PRT, DEP_PUNCT, DEP_POSS,
    DEP_ARGUMENT,
} GecDep;
// clang-format on

// Sets of labels are bit masks.
#define BIT(label) (1u << (label))

typedef struct {
    const char *text, *low;
    const int32_t *characters, *low_characters; // [length]
    size_t length;
    uint64_t text_id, low_id, lemma_id; // from gec_word_id
    bool is_alphabetic, is_capitalised;
    GecTag tag;
    GecUpos upos;
    GecDep dep;
    size_t head;
} GecErrantToken;

// A sentence, or a stretch of one.
typedef struct {
    GecErrantToken *items;
    size_t count;
} GecErrantTokens;

// A 64-bit hash that stands for the word. The official tool, too, compares words by such hashes.
uint64_t gec_word_id(const char *text, size_t length);

// Without knowledge of any language: a token is a word, a number or punctuation, and its own lemma.
bool gec_errant_tokens(GecWords words, GecArena *arena, GecErrantTokens *tokens, GecError *err);
bool gec_errant_tokens_parsed(GecParse parse, GecArena *arena, GecErrantTokens *tokens, GecError *err);

// Whether `word` is among the space-separated `words`.
bool gec_word_among(const char *word, const char *words);

// Both need a `row` longer than `b`. The first counts insertions and deletions against the two lengths
// together; the second is one less the Levenshtein distance of the lower-cased texts over the longer length.
double gec_indel_distance(const GecErrantToken *a, const GecErrantToken *b, uint32_t *row);
double gec_spelling_similarity(const GecErrantToken *a, const GecErrantToken *b, uint32_t *row);

typedef struct {
    GecErrantTokens source, corrected;
    uint32_t *row; // working memory for the above, longer than any corrected token
} GecErrantPair;
