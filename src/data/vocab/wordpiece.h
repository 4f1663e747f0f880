// BERT's WordPiece tokeniser, as Hugging Face has it, except that a typed "[SEP]" is text.
#pragma once

#include "data/vocab/vocab.h"

// `text` is a vocab.txt: a piece's id is its line, from 0.
GecVocab *gec_wordpiece_from_text(const char *text, int normalizing, GecError *err);
GecVocab *gec_wordpiece_from_pieces(const char *const *pieces, size_t count, int normalizing, GecError *err);
GecVocab *gec_wordpiece_read(const char *path, int normalizing, GecError *err);

// A cased vocabulary for a BERT trained from scratch: the special pieces, characters with and without "##",
// then frequent words, up to `max_size` in all.
GecVocab *gec_wordpiece_learn(const char *const *sentences, size_t n_sentences, int max_size, GecError *err);

const char *gec_wordpiece_piece(const GecVocab *vocab, int32_t id); // as vocab.txt spells it
