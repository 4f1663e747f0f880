// The English words that are not cut by their punctuation alone. Each function takes a whole word.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// It owns its full stop, as "Mr." and "a.m." do.
bool gec_is_abbreviation(const char *word);

// Given without its full stop: one that the corpora cut off although the sentence may go on, as in "etc."
bool gec_is_cut_abbreviation(const char *word);

// Likewise, with rarer ones and any short word without a vowel.
bool gec_may_be_abbreviation(const char *word);

// Where a word that is two tokens is cut, as in "do|n't", "can|not" and "5|km"; else 0.
size_t gec_contraction_cut(const char *word);

bool gec_is_clitic(const char *word); // "n't", "'s", "'ll"

// Tells English from other languages by its script and its commonest words.
typedef struct {
    size_t words, common_words, non_latin_words;
} GecEnglishTally;

void gec_english_tally_add(GecEnglishTally *tally, const char *text);
// Latin script that is too short to tell counts as English.
bool gec_is_english(GecEnglishTally tally);
