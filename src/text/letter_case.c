#include "text/letter_case.h"

#include <string.h>

#include "base/utf8.h"

char *gec_recase(const char *text, UChar32 (*first)(UChar32), UChar32 (*rest)(UChar32), GecArena *arena,
                 GecError *err)
{
    char *copy = GEC_NEW(arena, char, 2 * strlen(text) + 1, err), *end = copy;
    for (int32_t character; copy && (character = gec_utf8_next(&text)); first = rest)
        end += gec_utf8_put(first ? first(character) : character, end);
    return copy;
}
