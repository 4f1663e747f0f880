// The tokeniser of BERT or of RoBERTa, as Hugging Face has it, except that a typed "[SEP]" is text. Threads
// may share one.
#pragma once

#include "base/arena.h"
#include "data/example.h"

typedef struct GecWordPiece GecWordPiece;

typedef struct {
    int32_t unknown, cls, sep, mask;
} GecSpecialPieces;

// `text` is a vocab.txt: a piece's id is its line, from 0.
GecWordPiece *gec_wordpiece_from_text(const char *text, bool lower_case, GecError *err);
GecWordPiece *gec_wordpiece_from_pieces(const char *const *pieces, size_t count, bool lower_case,
                                        GecError *err);
GecWordPiece *gec_wordpiece_read(const char *path, bool lower_case, GecError *err);

// RoBERTa's, which reads a space before every word. It takes `bpe`, which may be the NULL of a failure.
struct GecVocab;
GecWordPiece *gec_wordpiece_from_bpe(struct GecVocab *bpe, GecError *err);
const struct GecVocab *gec_wordpiece_bpe(const GecWordPiece *wordpiece); // NULL for BERT's

GecWordPiece *gec_wordpiece_copy(const GecWordPiece *wordpiece, GecError *err);

// A cased vocabulary for a BERT trained from scratch: the special pieces, characters with and without "##",
// then frequent words, up to `max_size` in all.
GecWordPiece *gec_wordpiece_learn(const char *const *sentences, size_t n_sentences, int max_size,
                                  GecError *err);
void gec_wordpiece_free(GecWordPiece *wordpiece);

const char *gec_wordpiece_text(const GecWordPiece *wordpiece); // vocab.txt, or gec_vocab_bytes of the BPE
bool gec_wordpiece_is_lower_case(const GecWordPiece *wordpiece);
int gec_wordpiece_size(const GecWordPiece *wordpiece);
const char *gec_wordpiece_piece(const GecWordPiece *wordpiece, int32_t id); // of BERT's
GecSpecialPieces gec_wordpiece_specials(const GecWordPiece *wordpiece);

// [CLS] pieces [SEP], cut to `max_pieces` (at least 2) in all.
bool gec_wordpiece_encode(const GecWordPiece *wordpiece, const char *text, int max_pieces, GecArena *arena,
                          GecIds *ids, GecError *err);

typedef struct {
    GecIds ids;       // [CLS] pieces [SEP]
    int *first_piece; // [n_words]: where each word starts in `ids`; -1 if it fell beyond the cut
    int n_words;
} GecWordPieces;

// For error detection: each word of `text`, as gec_words_split cuts it, gives at least one piece.
bool gec_wordpiece_encode_words(const GecWordPiece *wordpiece, const char *text, int max_pieces,
                                GecArena *arena, GecWordPieces *pieces, GecError *err);
