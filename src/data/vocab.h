// The corrector's vocabulary, of one of four kinds. None loses text. Threads may share one.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "data/example.h"
#include "data/wordpiece.h"

typedef struct GecVocab GecVocab;

typedef enum {
    GEC_VOCAB_SENTENCEPIECE,
    GEC_VOCAB_BYTE_BPE,
    GEC_VOCAB_WORDPIECE,
    GEC_VOCAB_CHARACTERS,
} GecVocabKind;

// Each has fewer than `max_size` pieces if the text is too short to fill them. Equal input gives equal bytes.
GecVocab *gec_vocab_learn(const char *const *sentences, size_t n_sentences, int max_size, GecError *err);
GecVocab *gec_vocab_learn_characters(const char *const *sentences, size_t n_sentences, int max_size,
                                     GecError *err);

// BERT's pieces, and a twin for each way in which the sentences write one that BERT cannot tell apart: with
// no space before it, or in another case.
GecVocab *gec_vocab_from_wordpiece(const GecWordPiece *wordpiece, const char *const *sentences,
                                   size_t n_sentences, GecError *err);
int32_t gec_vocab_bert_id(const GecVocab *vocab, int32_t id); // of such a vocabulary

// The byte-level BPE in a Hugging Face folder, for embeddings of `n_rows`.
GecVocab *gec_vocab_read_folder(const char *folder, int n_rows, GecError *err);

// The files that Hugging Face's tokenisers read: BART's for byte-level BPE, Marian's for SentencePiece.
bool gec_vocab_write_folder(const GecVocab *vocab, const char *folder, GecError *err);

void gec_vocab_free(GecVocab *vocab);

// As a SentencePiece model file, or as JSON. The vocabulary owns the bytes it gives, and copies those it
// takes.
const void *gec_vocab_bytes(const GecVocab *vocab, size_t *size_bytes);
GecVocab *gec_vocab_from_bytes(const void *bytes, size_t size_bytes, GecError *err);

int gec_vocab_size(const GecVocab *vocab);
const char *gec_vocab_kind_name(const GecVocab *vocab);

// Whether a piece holds the character, as one does for those of the text it was learnt from.
bool gec_vocab_knows(const GecVocab *vocab, int32_t code_point);

bool gec_vocab_starts_with_space(const GecVocab *vocab, int32_t id);
int32_t gec_vocab_mask_id(const GecVocab *vocab); // of a byte-level BPE's <mask>; -1 if it has none

// The ids end in GEC_ID_END, may start with GEC_ID_START, and hold no other special id.
bool gec_vocab_encode(const GecVocab *vocab, const char *text, GecArena *arena, GecIds *ids, GecError *err);

// Valid UTF-8 on one line, whatever the ids: special and unknown ids, bytes that form no character, NUL,
// CR and LF are left out.
char *gec_vocab_decode(const GecVocab *vocab, GecIds ids, GecArena *arena, GecError *err);
