#include "report/markup.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/escape.h"
#include "base/progress.h"
#include "base/utf8.h"

static const char DASH[] = "–";

void gec_markup_text(FILE *out, const char *text)
{
    gec_write_escaped(out, text, GEC_AS_HTML);
}

void gec_markup_digest(FILE *out, const char *hex)
{
    fprintf(out, "%.*s", (int)GEC_MIN(strspn(hex, "0123456789abcdef"), 12), hex);
}

void gec_markup_shell_word(FILE *out, const char *text)
{
    static const char SAFE[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:@_";
    const char *quote = *text && !text[strspn(text, SAFE)] ? "" : "'";
    gec_markup_text(out, quote);
    while (*text) {
        const char *start = text;
        char character[8] = "";
        bool is_quote = gec_utf8_next(&text) == '\'';
        gec_markup_text(out, is_quote ? "'\\''" : memcpy(character, start, text - start));
    }
    gec_markup_text(out, quote);
}

void gec_markup_setting(FILE *out, const json_t *value)
{
    if (json_is_string(value))
        gec_markup_text(out, json_string_value(value));
    else if (json_is_integer(value))
        fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        fprintf(out, "%g", json_real_value(value));
    else if (json_is_boolean(value))
        fputs(json_is_true(value) ? "true" : "false", out);
    else
        fputs(DASH, out);
}

void gec_markup_name(FILE *out, const char *text)
{
    gec_markup_text(out, *text ? text : DASH);
}

void gec_markup_number(FILE *out, double value)
{
    fprintf(out, isnan(value) ? DASH : "%g", value);
}

void gec_markup_count(FILE *out, int64_t count)
{
    if (count < 0) {
        fputs(DASH, out);
        return;
    }
    char digits[32];
    int n_digits = snprintf(digits, sizeof digits, "%" PRId64, count);
    for (int i = 0; i < n_digits; i++)
        fprintf(out, "%s%c", i && (n_digits - i) % 3 == 0 ? "," : "", digits[i]);
}

void gec_markup_percent(FILE *out, double share)
{
    fprintf(out, isnan(share) ? DASH : "%.2f", 100 * share);
}

void gec_markup_duration(FILE *out, double seconds)
{
    fputs(isnan(seconds) ? DASH : gec_duration(seconds).text, out);
}
