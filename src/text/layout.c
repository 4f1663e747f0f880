#include "text/layout.h"

#include <string.h>

#include "text/characters.h"

GecTypography gec_typography_after(GecTypography earlier, const char *line)
{
    GecTypography own = {0};
    for (int32_t code_point; (code_point = gec_utf8_next(&line));) {
        own.apostrophes += (code_point == U'’') - (code_point == '\'');
        own.quotes += (code_point == U'“' || code_point == U'”') - (code_point == '"');
    }
    return (GecTypography){own.apostrophes ? own.apostrophes : earlier.apostrophes,
                           own.quotes ? own.quotes : earlier.quotes};
}

bool gec_ends_sentence(const GecToken *tokens, size_t count)
{
    while (count--) {
        int32_t first = gec_first_character(tokens[count].text);
        if (gec_is_letter_or_digit(first) || gec_is_one_of(first, ",;:，；：、"))
            return false;
        if (gec_is_one_of(gec_character_before(tokens[count].text, strchr(tokens[count].text, 0)),
                          ".!?…。！？"))
            return true;
    }
    return false;
}
