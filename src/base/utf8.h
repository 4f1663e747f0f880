// Code points and words of UTF-8 text.
#pragma once

#include <stdint.h>

#include "base/arena.h"

// Valid UTF-8 without NUL bytes.
bool gec_utf8_is_text(const char *text, size_t length);

// Returns the code point at *cursor and moves past it; at the end, returns 0 and stays.
// An invalid byte gives U+FFFD.
int32_t gec_utf8_next(const char **cursor);
size_t gec_utf8_put(int32_t code_point, char *out); // returns its bytes, at most 4

// The canonical decomposition (NFD), as of "é" into "e" and an accent. Returns how many parts it has.
enum { GEC_MAX_DECOMPOSED_CHARS = 4 };
int gec_decompose(int32_t code_point, int32_t parts[GEC_MAX_DECOMPOSED_CHARS]);

typedef struct {
    const char *cursor;
    size_t n_passed;
} GecCodePoints;

// How many lie between where the counter started and `place`. Places must be asked for in order.
size_t gec_code_points_before(GecCodePoints *counter, const char *place);
size_t gec_count_characters(const char *text); // its code points
// Moves both texts past the characters that they start with alike, and counts those.
size_t gec_skip_common_start(const char **first, const char **second);

// White space as Python's str.split() has it, which is how the field's tools cut tokens.
bool gec_is_space(int32_t code_point);
bool gec_is_blank(const char *text); // nothing but white space

typedef struct {
    const char **items;
    size_t count;
} GecWords;

static inline GecWords gec_words_between(GecWords words, size_t start, size_t end)
{
    return (GecWords){words.items + start, end - start};
}

bool gec_words_split(const char *text, GecArena *arena, GecWords *words, GecError *err);
bool gec_characters_split(const char *text, GecArena *arena, GecWords *characters,
                          GecError *err);                             // no spaces
char *gec_words_join(GecWords words, GecArena *arena, GecError *err); // with single spaces

// For text from JSON or a form. Each NUL becomes a space, so that offsets stay. It adds no NUL at the end.
void gec_copy_without_nuls(char *to, const char *from, size_t length);
