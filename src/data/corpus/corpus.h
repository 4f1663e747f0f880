// Reads a corpus into pairs of tokenised sentences, with the labels that error detection learns.
#pragma once

#include "data/corpus/m2.h"
#include "data/corpus/references.h"

typedef struct {
    const char *source;   // words joined by single spaces; never empty
    const char *target;   // likewise; NULL if the file held only labels
    const bool *is_wrong; // [n_words]
    int n_words;          // of the source
} GecPair;

typedef GEC_LIST(GecPair) GecPairs;

// All that a corpus says of its sentences, for scoring. One of the two is filled.
typedef struct {
    GecM2 m2;
    GecReferences references; // tokenised
} GecCorpusGold;

typedef struct {
    const char *path, *target_path; // with both, they are parallel text
    int annotator;                  // whose edits, or which column, make the target and the labels
    bool drop_final_insert;         // an insertion at the sentence's end marks no word, rather than the last
    const char *encoding;           // as gec_line_reader_open_as takes it
    const char *columns;            // of a table, as --columns takes them; or NULL
    GecTokenizing tokenizing;
    GecTextStyle style;  // to tokenise in
    bool follows_style;  // otherwise plain text is cut as suits its language
    GecCorpusGold *gold; // to fill, or NULL
} GecCorpusSpec;

typedef struct {
    const char *format;  // as gec_format_name gives it
    const char *columns; // of a table, for the plan; otherwise NULL
    const char *warning; // or NULL
    bool has_targets;
    bool was_tokenized; // on reading
    size_t n_read;      // pairs in the file; all but `n_empty` of them were appended
    size_t n_empty;     // dropped whole, for an empty side
    size_t n_unchanged; // appended, with the target equal to the source
} GecCorpusCounts;

// Appends to `pairs`, which is left as it was on failure. A corpus that gives no pair is a failure.
bool gec_corpus_read(const GecCorpusSpec *spec, GecArena *arena, GecPairs *pairs, GecCorpusCounts *counts,
                     GecError *err);
