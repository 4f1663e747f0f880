// Cuts text into the words that WordPiece works on: BERT's cleaning, case folding and punctuation rules.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/utf8.h"

enum { GEC_MAX_BERT_WORD_CHARS = 100 };

typedef struct {
    char text[4 * GEC_MAX_BERT_WORD_CHARS + 1];
    size_t length, n_chars; // if `n_chars` is over the limit, `text` is only the word's start
} GecBertWord;

// Start one as {.cursor = text, .normalizing = ...}.
typedef struct {
    const char *cursor;
    int normalizing;
    int32_t ahead[GEC_MAX_DECOMPOSED_CHARS]; // normalised, but not yet part of a word
    int n_ahead, n_taken;
} GecBertWordReader;

bool gec_bert_word_next(GecBertWordReader *reader, GecBertWord *word); // false at the end
