#include "base/escape.h"

#include <errno.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unistd.h>

#include "base/utf8.h"

static int32_t harmless(int32_t c)
{
    if (c == '\t' || c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029)
        return ' ';
    bool reorders = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return u_charType(c) == U_CONTROL_CHAR || reorders || c == 0xFFFE || c == 0xFFFF ? 0xFFFD : c;
}

static bool is_among(int32_t c, const char *ascii)
{
    return c < 0x80 && strchr(ascii, c);
}

// In braces, [ and * are not read as arguments of the \\ that ends the row before.
static const char *latex_for(int32_t c)
{
    static const struct {
        int32_t code_point;
        const char *text;
    } NAMED[] = {{'\\', "\\textbackslash{}"},
                 {'~', "\\textasciitilde{}"},
                 {'^', "\\textasciicircum{}"},
                 {'<', "\\textless{}"},
                 {'>', "\\textgreater{}"},
                 {'|', "\\textbar{}"},
                 {'[', "{[}"},
                 {'*', "{*}"},
                 {0xB1, "$\\pm$"},
                 {0x3BB, "$\\lambda$"},
                 {0xFFFD, "?"}};
    for (size_t i = 0; i < GEC_COUNT(NAMED); i++)
        if (NAMED[i].code_point == c)
            return NAMED[i].text;
    return NULL;
}

void gec_write_escaped(FILE *out, const char *text, GecOutputFormat format)
{
    while (*text) {
        int32_t c = harmless(gec_utf8_next(&text));
        char bytes[4];
        if (format == GEC_AS_HTML && is_among(c, "&<>\"'"))
            fprintf(out, "&#%d;", c);
        else if ((format == GEC_AS_MARKDOWN && is_among(c, "\\`*_[]<>|&~$#")) ||
                 (format == GEC_AS_LATEX && is_among(c, "#$%&_{}")))
            fprintf(out, "\\%c", c);
        else if (format == GEC_AS_LATEX && latex_for(c))
            fputs(latex_for(c), out);
        else
            fwrite(bytes, 1, gec_utf8_put(c, bytes), out);
    }
}

// Most text is harmless, and spares the question to the system.
void gec_write_text(FILE *out, const char *text, size_t length)
{
    const char *end = text + length;
    bool is_terminal = false;
    int reason = errno; // of a failed write, which the caller has yet to report
    for (const char *cursor = text; cursor < end;) {
        const char *start = cursor;
        int32_t c = gec_utf8_next(&cursor);
        cursor += !c;
        if (c == '\t' || c == '\n' || (c == '\r' && *cursor == '\n') || (c == harmless(c) && c != 0xFFFD))
            continue;
        if (!is_terminal && !(is_terminal = isatty(fileno(out))))
            break;
        fwrite(text, 1, start - text, out);
        fputs(harmless(c) == ' ' ? " " : "\uFFFD", out);
        text = cursor;
    }
    errno = reason;
    fwrite(text, 1, end - text, out);
}

void gec_write_string(FILE *out, const char *text)
{
    gec_write_text(out, text, strlen(text));
}

static int columns_of(int32_t c)
{
    int width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
    if (U_GET_GC_MASK(c) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK))
        return 0;
    return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

int gec_terminal_width(const char *text)
{
    int width = 0;
    while (*text)
        width += columns_of(harmless(gec_utf8_next(&text)));
    return width;
}
