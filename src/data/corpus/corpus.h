// Reads a corpus into pairs of tokenised sentences, with the labels that error detection learns.
#pragma once

#include "base/digest.h"
#include "data/corpus/input.h"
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
    GecTokenizeRule tokenize_rule;
    GecCorpusGold *gold; // to fill, or NULL
} GecCorpusSpec;

typedef struct {
    const char *format;  // as gec_format_name gives it
    const char *columns; // of a table, for the plan; otherwise NULL
    const char *warning; // or NULL
    bool has_targets;
    bool was_tokenized;            // on reading
    GecTokenizeRule tokenize_rule; // as the text settled it
    bool has_edits, has_annotator; // of M2: any edits, and any by the annotator
    size_t n_read;                 // pairs in the file; all but `n_empty` of them were appended
    size_t n_empty;                // dropped whole, for an empty side
    size_t n_unchanged;            // appended, with the target equal to the source
} GecCorpusCounts;

// Appends to `pairs`, which is left as it was on failure. A corpus that gives no pair is a failure.
bool gec_corpus_read(const GecCorpusSpec *spec, GecArena *arena, GecPairs *pairs, GecCorpusCounts *counts,
                     GecError *err);

// Its two steps, for a corpus that is read in parts. `inputs` has one for each path, and a part may be empty.
bool gec_corpus_read_part(const GecCorpusSpec *spec, GecInput *inputs, GecArena *arena, GecPairs *pairs,
                          GecCorpusCounts *counts, GecError *err);
bool gec_corpus_check(const GecCorpusSpec *spec, const GecCorpusCounts *counts, GecError *err);

// One file's own digest, as sha256sum gives it; with others, the digest of all their digests.
bool gec_corpus_digest(const char *path, GecWords others, GecDigest *digest, GecError *err);
