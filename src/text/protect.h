// Finds the text that a corrector must leave alone.
#pragma once

#include "base/arena.h"

// Each of these looks at a run of ASCII without spaces.
bool gec_is_url(const char *run, size_t length);
bool gec_names_host_or_file(const char *run, size_t length);

// A URL may go on in any script, up to a space or Chinese punctuation.
const char *gec_end_of_url(const char *cursor, const char *limit);

// `is_protected` has a flag for each byte of `text`. These only ever set flags.

// URLs, e-mail addresses, file names, `code spans`, and the characters of markup and identifiers.
void gec_protect_code(const char *text, bool *is_protected);

// A user's words and patterns. It serves one thread at a time.
typedef struct GecKeepList GecKeepList;

// Each list is NULL or ends in NULL. Words, which must outlive the result, match whole and in their letter
// case; patterns are ICU regular expressions.
GecKeepList *gec_keep_list_new(const char *const *words, const char *const *patterns, GecError *err);
void gec_keep_list_free(GecKeepList *list);
bool gec_protect_listed(GecKeepList *list, const char *text, bool *is_protected, GecError *err);
