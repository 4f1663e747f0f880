// Kinds of character, whatever the locale.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <unicode/uchar.h>

#include "base/utf8.h"

static inline bool gec_is_letter(int32_t code_point) // or a combining mark
{
    return U_GET_GC_MASK(code_point) & (U_GC_L_MASK | U_GC_M_MASK);
}

static inline bool gec_is_letter_or_digit(int32_t code_point)
{
    return gec_is_letter(code_point) || u_isdigit(code_point);
}

// Of Chinese or Japanese, which are written without spaces; their punctuation too.
static inline bool gec_is_unspaced(int32_t code_point)
{
    return (code_point >= 0x3000 && code_point <= 0x30FF) || (code_point >= 0xFF00 && code_point <= 0xFF9F) ||
           (code_point > 0x30FF && u_hasBinaryProperty(code_point, UCHAR_IDEOGRAPHIC));
}

static inline bool gec_is_one_of(int32_t code_point, const char *characters)
{
    for (int32_t other; (other = gec_utf8_next(&characters));)
        if (other == code_point)
            return true;
    return false;
}

static inline int32_t gec_first_character(const char *text)
{
    return gec_utf8_next(&text);
}

// Within `max_bytes`, or before a NUL.
static inline bool gec_has_letter(const char *text, size_t max_bytes)
{
    for (const char *at = text; *at && (size_t)(at - text) < max_bytes;)
        if (gec_is_letter(gec_utf8_next(&at)))
            return true;
    return false;
}

// The character that ends at `end`; 0 if that is where the text starts.
static inline int32_t gec_character_before(const char *text, const char *end)
{
    if (end == text)
        return 0;
    while (--end > text && (*end & 0xC0) == 0x80) {
    }
    return gec_first_character(end);
}
