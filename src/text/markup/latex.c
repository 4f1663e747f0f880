// LaTeX. What the scanner does not know, it leaves alone.
#include <ctype.h>
#include <string.h>

#include "base/utf8.h"
#include "text/markup/formats.h"
#include "text/markup/inline.h"
#include "text/markup/latex_commands.h"

// Each function that takes something returns where it leaves off, which is `limit` at the latest.
typedef struct {
    GecProse *prose;
    const char *limit;
    int depth;
} Scan;

static void scan_range(GecProse *prose, const char *start, const char *end, int depth);

static const char *skip(Scan scan, const char *at, const char *characters)
{
    while (at < scan.limit && strchr(characters, *at))
        at++;
    return at;
}

static const char *end_of_line(Scan scan, const char *at)
{
    const char *end = memchr(at, '\n', scan.limit - at);
    return end ? end : scan.limit;
}

static bool starts_blank_line(Scan scan, const char *at)
{
    return *at == '\n' && *skip(scan, at + 1, " \t\r") == '\n';
}

static bool starts_with(Scan scan, const char *at, const char *prefix)
{
    return (size_t)(scan.limit - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

// Past one byte, an escaped one, or a comment.
static const char *step(Scan scan, const char *at)
{
    return *at == '%' ? end_of_line(scan, at) : at + 1 + (*at == '\\' && at + 1 < scan.limit);
}

static const char *skip_group(Scan scan, const char *at)
{
    bool is_optional = *at == '[';
    for (int depth = 0; at < scan.limit; at = step(scan, at)) {
        depth += (*at == '{') - (*at == '}');
        if (is_optional ? (*at == ']' && depth <= 0) || starts_blank_line(scan, at) : !depth)
            return at + (*at != '\n');
    }
    return scan.limit;
}

static const char *skip_arguments(Scan scan, const char *at, const char *openers)
{
    at += at < scan.limit && *at == '*';
    while (at < scan.limit && strchr(openers, *at))
        at = skip_group(scan, at);
    return at;
}

// Mathematics cannot go on past a paragraph.
static const char *skip_mathematics(Scan scan, const char *at, const char *closer)
{
    for (int depth = 0; at < scan.limit && !starts_blank_line(scan, at); at = step(scan, at)) {
        if (depth <= 0 && starts_with(scan, at, closer))
            return at + strlen(closer);
        depth += (*at == '{') - (*at == '}');
    }
    return at;
}

static const char *take_mathematics(Scan scan, const char *at, const char *closer, bool is_displayed)
{
    const char *end = skip_mathematics(scan, at + strlen(closer), closer);
    if (is_displayed)
        gec_prose_cut(scan.prose);
    else
        gec_prose_add_opaque(scan.prose, at, end);
    return end;
}

// `name` has its braces.
static const char *skip_environment(Scan scan, const char *name, size_t length)
{
    int depth = 1;
    for (const char *at = name + length; (at = memmem(at, scan.limit - at, name, length)); at += length)
        if (!(depth += (memcmp(at - 6, "\\begin", 6) == 0) - (memcmp(at - 4, "\\end", 4) == 0)))
            return at + length;
    return scan.limit;
}

static const char *take_environment(Scan scan, const char *at, bool begins)
{
    const char *name = skip(scan, at, " "),
               *end = name < scan.limit && *name == '{' ? skip_group(scan, name) : name;
    size_t length = end - name;
    if (length < 2)
        return end;
    if (begins && !gec_latex_holds_prose(name + 1, length - 2)) {
        gec_prose_cut(scan.prose);
        return skip_environment(scan, name, length);
    }
    gec_prose_next(scan.prose, GEC_PARAGRAPH);
    return begins                                  ? skip_arguments(scan, end, "[{")
           : starts_with(scan, name, "{document}") ? scan.limit
                                                   : end;
}

// The argument is a passage of its own. A sentence around it goes on afterwards.
static const char *take_passage(Scan scan, const char *at, GecPassageRole role)
{
    GecProse *prose = scan.prose;
    const char *start = skip(scan, skip_arguments(scan, at, "["), " ");
    if (start == scan.limit || *start != '{')
        return start;
    const char *end = skip_group(scan, start);
    GecPassage outer = prose->current;
    prose->current = (GecPassage){.role = role};
    scan_range(prose, start + 1, end, scan.depth + 1);
    gec_prose_next(prose, role);
    prose->current = outer;
    return end;
}

static const char *skip_verbatim(Scan scan, const char *at)
{
    at = skip_arguments(scan, at, "[");
    if (at == scan.limit || !ispunct((unsigned char)*at))
        return at;
    const char *end = at + 1;
    while (end < scan.limit && *end != (*at == '{' ? '}' : *at) && *end != '\n')
        end++;
    return end + (end < scan.limit && *end != '\n');
}

// The model reads the letter without its accent, and may not change the word.
static const char *take_accent(Scan scan, const char *start, const char *at)
{
    const char *end = at = skip(scan, at, " ");
    if (at < scan.limit)
        end = *at == '{' ? skip_group(scan, at) : at + isascii(*at);
    const char *letter = skip(scan, at, "{\\");
    gec_prose_add_opaque_as(scan.prose, start, end,
                            letter < end && isalpha((unsigned char)*letter) ? (char[]){*letter, '\0'} : "e");
    return end;
}

static const char *take_word(Scan scan, const char *start, const char *at)
{
    const char *end = skip_arguments(scan, at, "[{"), *after = skip(scan, end, " \t\r");
    bool is_alone_on_line =
        !scan.prose->current.spans.count && (after == scan.limit || strchr("\n%", *after));
    if (!is_alone_on_line)
        gec_prose_add_opaque(scan.prose, start, end);
    return end;
}

static const char *take_named(Scan scan, GecLatexCommand command, const char *start, const char *at)
{
    GecProse *prose = scan.prose;
    const char *end = at;
    switch (command) {
    case GEC_LATEX_WORD:
        return take_word(scan, start, at);
    case GEC_LATEX_CITATION:
        gec_prose_add_opaque_as(prose, start, end = skip_arguments(scan, at, "[{"), "(Smith 2010)");
        return end;
    case GEC_LATEX_STYLE:
        return at;
    case GEC_LATEX_SECOND_TEXT:
        at = skip_arguments(scan, at, "[");
        return at < scan.limit && *at == '{' ? skip_group(scan, at) : at;
    case GEC_LATEX_BREAK:
        gec_prose_cut(prose);
        return skip_arguments(scan, at, "[{");
    case GEC_LATEX_SILENT:
        return skip_arguments(scan, at, "[{");
    case GEC_LATEX_HEADING:
        gec_prose_next(prose, GEC_PARAGRAPH);
        return take_passage(scan, at, GEC_HEADING);
    case GEC_LATEX_NOTE:
        return take_passage(scan, at, GEC_ITEM);
    case GEC_LATEX_ITEM:
        gec_prose_next(prose, GEC_ITEM);
        return skip_arguments(scan, skip(scan, at, " "), "[");
    case GEC_LATEX_DEFINITION:
        end = memchr(at, '{', scan.limit - at);
        return end ? skip_group(scan, end) : scan.limit;
    case GEC_LATEX_VERBATIM:
        gec_prose_add_opaque(prose, start, end = skip_verbatim(scan, at));
        return end;
    case GEC_LATEX_ACCENT:
        return take_accent(scan, start, at);
    case GEC_LATEX_ELLIPSIS:
        gec_prose_add_fixed(prose, start, at, "...");
        return at;
    case GEC_LATEX_IF_FALSE:
        end = memmem(at, scan.limit - at, "\\fi", 3);
        return end ? end : scan.limit;
    default:
        return take_environment(scan, at, command == GEC_LATEX_BEGIN);
    }
}

static const char *take_command(Scan scan, const char *start)
{
    const char *name = start + 1, *end = name;
    while (end < scan.limit && isalpha((unsigned char)*end))
        end++;
    bool is_symbol = end == name;
    if (is_symbol && (name == scan.limit || !isascii(*name) || *name == '\n' || *name == '\r'))
        return name;
    GecLatexCommand command = gec_latex_command(name, (end += is_symbol) - name);
    if (!is_symbol || command != GEC_LATEX_WORD)
        return take_named(scan, command, start, end);
    if (*name == '(' || *name == '[')
        return take_mathematics(scan, start, *name == '(' ? "\\)" : "\\]", *name == '[');
    if (*name == '\\')
        return take_named(scan, GEC_LATEX_BREAK, start, end);
    if (strchr("%&$#_{}", *name))
        gec_prose_add_fixed(scan.prose, start, end, (char[]){*name, '\0'});
    else if (strchr(" ,;:", *name))
        gec_prose_add_space(scan.prose, start, end);
    return end;
}

static const char *take_ligature(Scan scan, const char *at)
{
    static const char *const FORMS[][2] = {{"``", "\""}, {"''", "\""}, {"`", "'"}, {"---", "—"}, {"--", "–"}};
    for (size_t i = 0; i < GEC_COUNT(FORMS); i++) {
        if (starts_with(scan, at, FORMS[i][0])) {
            gec_prose_add_fixed(scan.prose, at, at + strlen(FORMS[i][0]), FORMS[i][1]);
            return at + strlen(FORMS[i][0]);
        }
    }
    return NULL;
}

static bool ends_text(Scan scan, const char *at)
{
    return strchr("\\{}$%&~`#^_", *at) || starts_with(scan, at, "''") || starts_with(scan, at, "--") ||
           starts_blank_line(scan, at);
}

static const char *take_next(Scan scan, const char *at)
{
    GecProse *prose = scan.prose;
    const char *end = at;
    while (end < scan.limit && !ends_text(scan, end))
        end++;
    if (end > at) {
        gec_scan_inline(prose, at, end);
        return end;
    }
    switch (*at) {
    case '\\':
        return take_command(scan, at);
    case '$':
        return starts_with(scan, at, "$$") ? take_mathematics(scan, at, "$$", true)
                                           : take_mathematics(scan, at, "$", false);
    case '%':
        return end_of_line(scan, at);
    case '\n':
        gec_prose_next(prose, GEC_PARAGRAPH);
        return skip(scan, at, " \t\r\n");
    case '&':
        gec_prose_next(prose, GEC_ITEM);
        return at + 1;
    case '~':
        gec_prose_add_space(prose, at, at + 1);
        return at + 1;
    case '{':
        if (!starts_with(scan, at, "{\\tt") && !starts_with(scan, at, "{\\sc"))
            return at + 1;
        gec_prose_add_opaque(prose, at, end = skip_group(scan, at));
        return end;
    case '}':
        return at + 1;
    default:
        if (!(end = take_ligature(scan, at)))
            gec_prose_add_opaque(prose, at, end = at + 1);
        return end;
    }
}

static void scan_range(GecProse *prose, const char *start, const char *end, int depth)
{
    enum { MAX_NESTED_PASSAGES = 16 };
    if (depth > MAX_NESTED_PASSAGES)
        gec_prose_refuse(prose, start, "notes and headings are nested deeper than the limit of %d",
                         MAX_NESTED_PASSAGES);
    for (Scan scan = {prose, end, depth}; start < end && !prose->has_failed;)
        start = take_next(scan, start);
}

void gec_scan_latex(GecProse *prose)
{
    Scan scan = {prose, prose->source + prose->length, 0};
    const char *body = prose->source;
    while (body < scan.limit && !starts_with(scan, body, "\\begin{document}"))
        body = step(scan, body);
    scan_range(prose, body < scan.limit ? body : prose->source, scan.limit, 0);
}
