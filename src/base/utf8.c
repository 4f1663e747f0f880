#include "base/utf8.h"

#include <string.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

bool gec_utf8_is_text(const char *text, size_t length)
{
    for (size_t at = 0; at < length;) {
        int32_t code_point;
        U8_NEXT(text, at, length, code_point);
        if (code_point <= 0)
            return false;
    }
    return true;
}

int32_t gec_utf8_next(const char **cursor)
{
    int32_t code_point, n_bytes = 0;
    U8_NEXT(*cursor, n_bytes, -1, code_point);
    *cursor += code_point > 0 ? n_bytes : code_point < 0;
    return code_point < 0 ? 0xFFFD : code_point;
}

size_t gec_utf8_put(int32_t code_point, char *out)
{
    size_t n_bytes = 0;
    U8_APPEND_UNSAFE(out, n_bytes, code_point);
    return n_bytes;
}

int gec_decompose(int32_t code_point, int32_t parts[GEC_MAX_DECOMPOSED_CHARS])
{
    UErrorCode status = U_ZERO_ERROR;
    UChar units[2 * GEC_MAX_DECOMPOSED_CHARS];
    const UNormalizer2 *nfd = code_point < 0xC0 ? NULL : unorm2_getNFDInstance(&status);
    int n_units = nfd ? unorm2_getDecomposition(nfd, code_point, units, GEC_COUNT(units), &status) : 0,
        count = 0;
    parts[0] = code_point;
    for (int at = 0; at < n_units; count++)
        U16_NEXT(units, at, n_units, parts[count]);
    return GEC_MAX(count, 1);
}

size_t gec_code_points_before(GecCodePoints *counter, const char *place)
{
    for (; counter->cursor < place; counter->n_passed++)
        gec_utf8_next(&counter->cursor);
    return counter->n_passed;
}

size_t gec_skip_common_start(const char **first, const char **second)
{
    size_t count = 0;
    for (const char *a = *first, *b = *second; *a && gec_utf8_next(&a) == gec_utf8_next(&b); count++) {
        *first = a;
        *second = b;
    }
    return count;
}

size_t gec_count_characters(const char *text)
{
    return gec_code_points_before(&(GecCodePoints){text, 0}, text + strlen(text));
}

bool gec_is_space(int32_t code_point)
{
    if (code_point <= 0x85)
        return (code_point >= '\t' && code_point <= '\r') || (code_point >= 0x1C && code_point <= ' ') ||
               code_point == 0x85;
    return U_GET_GC_MASK(code_point) & U_GC_Z_MASK;
}

bool gec_is_blank(const char *text)
{
    while (*text)
        if (!gec_is_space(gec_utf8_next(&text)))
            return false;
    return true;
}

// Finds the next word at or after *cursor, and leaves the cursor at its end.
static const char *next_word(const char **cursor)
{
    const char *start = NULL;
    for (const char *ahead = *cursor; *ahead; *cursor = ahead) {
        bool is_space = gec_is_space(gec_utf8_next(&ahead));
        if (is_space && start)
            break;
        if (!is_space && !start)
            start = *cursor;
    }
    return start;
}

bool gec_words_split(const char *text, GecArena *arena, GecWords *words, GecError *err)
{
    *words = (GecWords){0};
    for (const char *cursor = text; next_word(&cursor);)
        words->count++;
    char *copy = gec_arena_strndup(arena, text, strlen(text), err);
    if (!copy || !(words->items = GEC_NEW(arena, const char *, words->count, err)))
        return false;
    const char *cursor = text;
    for (size_t i = 0; i < words->count; i++) {
        words->items[i] = copy + (next_word(&cursor) - text);
        copy[cursor - text] = '\0';
    }
    return true;
}

bool gec_characters_split(const char *text, GecArena *arena, GecWords *characters, GecError *err)
{
    size_t n_characters = 0;
    for (const char *cursor = text; gec_utf8_next(&cursor);)
        n_characters++;
    char *copy = GEC_NEW(arena, char, strlen(text) + n_characters, err);
    *characters = (GecWords){GEC_NEW(arena, const char *, n_characters, err), 0};
    if (!copy || !characters->items)
        return false;
    for (const char *start = text, *cursor = text; *cursor; start = cursor) {
        if (gec_is_space(gec_utf8_next(&cursor)))
            continue;
        characters->items[characters->count++] = copy;
        copy = (char *)mempcpy(copy, start, cursor - start) + 1;
    }
    return true;
}

char *gec_words_join(GecWords words, GecArena *arena, GecError *err)
{
    size_t size_bytes = 1;
    for (size_t i = 0; i < words.count; i++)
        size_bytes += strlen(words.items[i]) + 1;
    char *text = GEC_NEW(arena, char, size_bytes, err), *end = text;
    for (size_t i = 0; text && i < words.count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), words.items[i]);
    return text;
}

void gec_copy_without_nuls(char *to, const char *from, size_t length)
{
    for (size_t i = 0; i < length; i++)
        to[i] = (char)(from[i] ? from[i] : ' ');
}
