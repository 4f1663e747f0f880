// A tokeniser and its pieces, behind one interface for BERT and the seq2seq models. Threads may share one.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/digest.h"
#include "data/example.h"

typedef struct GecVocab GecVocab;

// All but BERT's start with the special ids of data/example.h. Only the last two lose text.
typedef enum {
    GEC_VOCAB_SENTENCEPIECE,
    GEC_VOCAB_BYTE_BPE,
    GEC_VOCAB_WORDPIECE,
    GEC_VOCAB_CHARACTERS,
    GEC_VOCAB_BERT,    // WordPiece as BERT reads it
    GEC_VOCAB_UNIGRAM, // T5's or XLM-R's
} GecVocabKind;

// Each has fewer than `max_size` pieces if the text is too short to fill them. Equal input gives equal bytes.
GecVocab *gec_vocab_learn(const char *const *sentences, size_t n_sentences, int max_size, GecError *err);
GecVocab *gec_vocab_learn_characters(const char *const *sentences, size_t n_sentences, int max_size,
                                     GecError *err);

// BERT's pieces, and a twin for each way in which the sentences write one that BERT cannot tell apart: with
// no space before it, or in another case.
GecVocab *gec_vocab_from_wordpiece(const GecVocab *wordpiece, const char *const *sentences,
                                   size_t n_sentences, GecError *err);
int32_t gec_vocab_bert_id(const GecVocab *vocab, int32_t id); // of such a vocabulary

// The byte-level BPE in a Hugging Face folder, for embeddings of `n_rows`.
GecVocab *gec_vocab_read_folder(const char *folder, int n_rows, GecError *err);

// The files that Hugging Face's tokenisers read: BART's for byte-level BPE, Marian's for SentencePiece.
bool gec_vocab_write_folder(const GecVocab *vocab, const char *folder, GecError *err);

typedef enum { GEC_UNIGRAM_T5, GEC_UNIGRAM_XLM_R } GecUnigramFamily;
GecVocab *gec_unigram_read_folder(const char *folder, GecUnigramFamily family, GecError *err);
bool gec_unigram_write_folder(const GecVocab *vocab, const char *folder, GecError *err);

GecVocab *gec_vocab_copy(const GecVocab *vocab, GecError *err);
void gec_vocab_free(GecVocab *vocab);

// As a SentencePiece model file, as JSON, or as BERT's vocab.txt. The vocabulary owns the bytes it gives, and
// copies those it takes.
const void *gec_vocab_bytes(const GecVocab *vocab, size_t *size_bytes);
const char *gec_vocab_text(const GecVocab *vocab); // those bytes, up to any NUL
GecVocab *gec_vocab_from_bytes(const void *bytes, size_t size_bytes, GecError *err); // not BERT's

void gec_vocab_hash(const GecVocab *vocab, GecHasher *hasher); // adds all that its encoding depends on

int gec_vocab_size(const GecVocab *vocab);
const char *gec_vocab_kind_name(const GecVocab *vocab);

// Whether a piece holds the character, as one does for those of the text it was learnt from.
bool gec_vocab_knows(const GecVocab *vocab, int32_t code_point);

bool gec_vocab_is_lossy(const GecVocab *vocab); // so that other characters do not survive encoding

bool gec_vocab_starts_with_space(const GecVocab *vocab, int32_t id);
// How BERT's tokeniser treats text, as a sum of these. By itself, lower-casing strips accents too.
enum { GEC_LOWERS_CASE = 1, GEC_KEEPS_ACCENTS = 2, GEC_STRIPS_ACCENTS = 4, GEC_JOINS_IDEOGRAPHS = 8 };
int gec_vocab_normalizing(const GecVocab *vocab);

typedef struct {
    int32_t start, end, unknown;
    int32_t mask; // -1 if it has none
} GecSpecialIds;

GecSpecialIds gec_vocab_specials(const GecVocab *vocab);

// The ids end in the end mark, may start with the start mark, and hold no other special id but that for
// unknown text.
bool gec_vocab_encode(const GecVocab *vocab, const char *text, GecArena *arena, GecIds *ids, GecError *err);

// For BERT and RoBERTa, which read a space before every word, and at most `max_pieces` (2 or more) in all.
bool gec_vocab_encode_cut(const GecVocab *vocab, const char *text, int max_pieces, GecArena *arena,
                          GecIds *ids, GecError *err);

typedef struct {
    GecIds ids;       // with the start and end marks
    int *first_piece; // [n_words]: where each word starts in `ids`; -1 if it fell beyond the cut
    int n_words;
} GecWordPieces;

// Likewise, for error detection: each word of `text`, as gec_words_split cuts it, gives at least one piece.
bool gec_vocab_encode_words(const GecVocab *vocab, const char *text, int max_pieces, GecArena *arena,
                            GecWordPieces *pieces, GecError *err);

// Valid UTF-8 on one line, whatever the ids: special and unknown ids, bytes that form no character, NUL,
// CR and LF are left out.
char *gec_vocab_decode(const GecVocab *vocab, GecIds ids, GecArena *arena, GecError *err);
