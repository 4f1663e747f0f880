// Which words of a sentence are wrong. A missing word marks the word to its right; at the sentence's end it
// marks the last word, or none with `drop_final_insert`.
#pragma once

#include "base/utf8.h"

typedef struct {
    bool *is_wrong; // [n_words], starting false
    size_t n_words; // at least 1
    bool drop_final_insert;
} GecLabels;

// Marks an edit of the words from `start` up to `end`, which lie within the sentence.
void gec_labels_mark_edit(const GecLabels *labels, size_t start, size_t end);

// Marks the edits that lie between the words of a longest common subsequence.
bool gec_labels_mark_differences(const GecLabels *labels, GecWords source, GecWords target, GecArena *scratch,
                                 GecError *err);
