#include "text/markup/lines.h"

#include <ctype.h>
#include <string.h>

#include "base/choice.h"
#include "text/characters.h"
#include "text/english.h"

enum { TAB_COLUMNS = 4, MAX_CODE_CHARS = 160 };

GecTextLine gec_text_line_at(const char *start)
{
    const char *end = strchrnul(start, '\n');
    return (GecTextLine){start, end - (*end && end > start && end[-1] == '\r')};
}

const char *gec_text_line_next(GecTextLine line)
{
    const char *end = strchrnul(line.end, '\n');
    return end + (*end != '\0');
}

static const char *skip(GecTextLine line, const char *characters)
{
    while (line.start < line.end && strchr(characters, *line.start))
        line.start++;
    return line.start;
}

static GecTextLine trimmed(GecTextLine line, const char *characters)
{
    while (line.end > line.start && gec_is_one_of(gec_character_before(line.start, line.end), characters))
        while ((*--line.end & 0xC0) == 0x80) {
        }
    return line;
}

bool gec_line_starts_with(GecTextLine line, const char *prefix)
{
    return (size_t)(line.end - line.start) >= strlen(prefix) &&
           strncasecmp(line.start, prefix, strlen(prefix)) == 0;
}

bool gec_line_has(GecTextLine line, const char *part)
{
    for (; line.start < line.end; line.start++)
        if (tolower((unsigned char)*line.start) == tolower((unsigned char)*part) &&
            gec_line_starts_with(line, part))
            return true;
    return false;
}

bool gec_line_ends_with(GecTextLine line, const char *suffix)
{
    line = trimmed(line, " \t");
    return (size_t)(line.end - line.start) >= strlen(suffix) &&
           memcmp(line.end - strlen(suffix), suffix, strlen(suffix)) == 0;
}

bool gec_line_is_blank(GecTextLine line)
{
    return skip(line, " \t\r\f") == line.end;
}

size_t gec_line_width(GecTextLine line)
{
    return gec_code_points_before(&(GecCodePoints){line.start, 0}, line.end);
}

size_t gec_line_indent(GecTextLine line)
{
    size_t n_columns = 0;
    for (; line.start < line.end && strchr(" \t", *line.start); line.start++)
        n_columns += *line.start == '\t' ? TAB_COLUMNS : 1;
    return n_columns;
}

GecTextLine gec_line_unindented(GecTextLine line)
{
    return (GecTextLine){skip(line, " \t"), line.end};
}

GecTextLine gec_line_unquoted(GecTextLine line)
{
    return (GecTextLine){skip(line, " \t>"), line.end};
}

GecTextLine gec_line_unmarked(GecTextLine line)
{
    for (;;) {
        line = gec_line_unquoted(line);
        const char *cursor = skip(line, "0123456789");
        if (cursor > line.start && cursor - line.start < 4 && gec_is_one_of(*cursor, ".)"))
            cursor++;
        else if (gec_line_starts_with(line, "[ ]") || gec_line_starts_with(line, "[x]"))
            cursor += 3;
        else if (cursor == line.start && cursor < line.end &&
                 gec_is_one_of(gec_utf8_next(&cursor), "-–—*+•·#"))
            cursor = skip((GecTextLine){cursor, line.end}, "*#");
        else
            return line;
        if (cursor >= line.end || (*cursor != ' ' && *cursor != '\t'))
            return line;
        line.start = cursor;
    }
}

bool gec_line_is_rule(GecTextLine line)
{
    line = trimmed(gec_line_unindented(line), " \t");
    return line.end - line.start > 2 && strchr("=-~^*+#\"'_", *line.start) &&
           skip(line, (char[]){*line.start, '\0'}) == line.end;
}

static bool is_field(GecTextLine line)
{
    const char *colon = *line.start == ':' ? memchr(line.start + 1, ':', line.end - line.start - 1) : NULL;
    return colon && isalpha((unsigned char)line.start[1]) && (colon + 1 == line.end || colon[1] == ' ');
}

bool gec_line_is_code(GecTextLine line)
{
    static const char *const STARTS[] = {
        "% ",      "%%", "#+", "#!",     "#:",         "#,",    "#.",      "#~",         "#|", "#include",
        "#define", "//", "/*", ".. ",    ">>> ",       "$ ",    ": ",      "|",          "+-", "+++ ",
        "diff -",  "<!", "<?", "WEBVTT", "Dialogue: ", "msgid", "msgctxt", "# gectrain:"};
    line = gec_line_unindented(line);
    for (size_t i = 0; i < GEC_COUNT(STARTS); i++)
        if (gec_line_starts_with(line, STARTS[i]))
            return true;
    if (line.start == line.end || gec_line_width(line) > MAX_CODE_CHARS)
        return false;
    bool is_statement = gec_line_ends_with(line, ";") && !u_isupper(gec_first_character(line.start)) &&
                        (gec_line_has(line, "=") || gec_line_ends_with(line, ");"));
    return is_statement || is_field(line) || gec_line_ends_with(line, "{") ||
           (isdigit((unsigned char)*line.start) && gec_line_has(line, "-->")) ||
           (*line.start == '[' && gec_line_has(line, "]: ") && line.start[1] != '^');
}

static bool is_abbreviated(const char *start, const char *stop)
{
    char word[12] = "";
    const char *first = stop;
    while (first > start && stop - first < (ptrdiff_t)sizeof word - 2 &&
           (isalpha((unsigned char)first[-1]) || first[-1] == '.'))
        first--;
    memcpy(word, first, stop + 1 - first);
    if (gec_is_abbreviation(word))
        return true;
    word[stop - first] = '\0';
    return strlen(word) == 1 ? isupper((unsigned char)*word) && *word != 'I' : gec_may_be_abbreviation(word);
}

bool gec_line_ends_sentence(GecTextLine line)
{
    line = trimmed(line, " \t\"'”’»)]*_");
    if (gec_line_ends_with(line, ">") && gec_line_has(line, "<"))
        line.end = memrchr(line.start, '<', line.end - line.start);
    int32_t last = gec_character_before(line.start, line.end);
    return gec_is_one_of(last, "!?…。！？") || (last == '.' && !is_abbreviated(line.start, line.end - 1));
}

bool gec_line_looks_like_prose(GecTextLine line)
{
    GecTextLine text = gec_line_unmarked(line);
    if (gec_line_width(text) > MAX_CODE_CHARS)
        return true;
    if (gec_line_is_code(line) || gec_line_has(text, "=") || gec_line_has(text, "{") ||
        gec_line_has(text, " ."))
        return gec_line_ends_sentence(text) && u_isupper(gec_first_character(text.start));
    text.start = skip(text, "\"'(");
    const char *second = text.start;
    bool has_capital = u_isupper(gec_utf8_next(&second)) && !u_isupper(gec_first_character(second));
    return has_capital || gec_line_ends_sentence(text) || gec_line_starts_with(text, "i ");
}

static const char *closing_quote(GecTextLine line)
{
    for (const char *at = line.start + 1; at < line.end; at += 1 + (*at == '\\'))
        if (*at == '"')
            return at;
    return NULL;
}

// Past the key and its '=' or ':'; or NULL. "Note: this" is prose, but a mail's header is not.
static const char *skip_key(GecTextLine line)
{
    const char *end = *line.start == '"' ? closing_quote(line) : NULL;
    bool is_quoted = end;
    for (end = is_quoted ? end + 1 : line.start;
         !is_quoted && end < line.end && (isalnum((unsigned char)*end) || strchr("_.-[]", *end));)
        end++;
    const char *mark = skip((GecTextLine){end, line.end}, " \t");
    if (end == line.start || mark == line.end)
        return NULL;
    if (gec_line_starts_with(line, "msgstr") && *mark == '"')
        return mark;
    bool is_key =
        is_quoted || islower((unsigned char)*line.start) ||
        gec_is_listed("From|To|Cc|Bcc|Date|Subject|Reply-To|Signed-off-by", line.start, end - line.start);
    return *mark == '=' || (*mark == ':' && is_key && (is_quoted || strchr(" \t\r\n", mark[1]))) ? mark + 1
                                                                                                 : NULL;
}

bool gec_line_has_value(GecTextLine line, GecTextLine *value)
{
    *value = (GecTextLine){0};
    line = gec_line_unindented(line);
    const char *start = line.start < line.end ? skip_key(line) : NULL;
    if (!start)
        return false;
    GecTextLine text = gec_line_unindented((GecTextLine){start, line.end});
    const char *quote = text.start < text.end && *text.start == '"' ? closing_quote(text) : NULL;
    if (quote)
        text = (GecTextLine){text.start + 1, quote};
    if (gec_line_has(text, " ") && (quote ? !gec_line_is_code(text) : gec_line_ends_sentence(text)) &&
        gec_line_looks_like_prose(text))
        *value = text;
    return true;
}
