// A system word list, in which each line starts with a word. Only those first words are indexed and nothing
// is parsed until it is asked for, so that opening all of WordNet takes milliseconds.
#pragma once

#include <stddef.h>

#include "base/error.h"

typedef struct GecWordFile GecWordFile;

// A line's word ends at the first of `separators`, which must include the newline.
GecWordFile *gec_word_file_open(const char *path, const char *separators, GecError *err);
void gec_word_file_close(GecWordFile *file);

const char *gec_word_file_text(const GecWordFile *file);

// The first line for the word, or NULL. Lines end in a newline, and the file in a NUL.
const char *gec_word_file_find(const GecWordFile *file, const char *word, size_t length);
