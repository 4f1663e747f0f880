#include "text/markup/markup.h"

#include <string.h>

#include "base/choice.h"
#include "text/markup/formats.h"
#include "text/markup/plain.h"

static void scan_text(GecProse *prose)
{
    gec_scan_plain(prose, &(GecPlainState){0}, prose->source, prose->source + prose->length, true);
}

static const struct {
    const char *extensions;
    void (*scan)(GecProse *);
    const char *after_backslash; // the characters that are escaped so
    const char *forbidden;       // those that cannot be escaped
} FORMATS[] = {
    [GEC_MARKUP_TEXT] = {"txt|text|rst|org|srt|vtt|po", scan_text, "", "<>{}`*_\\#|"},
    [GEC_MARKUP_MARKDOWN] = {"md|markdown|mdown|mkd|rmd|qmd", gec_scan_markdown, "\\`*_[]<>#|&$~", "{}"},
    [GEC_MARKUP_LATEX] = {"tex|ltx|latex", gec_scan_latex, "%$&#_{}", "\\^~`<>|"},
    [GEC_MARKUP_HTML] = {"html|htm|xhtml", gec_scan_html, "", "{}"},
    [GEC_MARKUP_EMAIL] = {"eml|mbox", gec_scan_email, "", "<>{}`*_\\#|="},
};

bool gec_markup_named(const char *name, GecMarkup *markup, GecError *err)
{
    int number = gec_choice_index(GEC_MARKUP_CHOICES, name);
    *markup = GEC_MAX(number, 0);
    return number >= 0 ||
           gec_fail(err, "the markup must be one of " GEC_MARKUP_CHOICES ", not '%.40s'", name);
}

int gec_markup_of_path(const char *path)
{
    size_t length = strlen(path);
    length -= length > 3 && strcasecmp(path + length - 3, ".gz") == 0 ? 3 : 0;
    const char *dot = memrchr(path, '.', length);
    char extension[10] = "";
    if (dot && (size_t)(path + length - dot) <= sizeof extension)
        memcpy(extension, dot + 1, path + length - dot - 1);
    for (size_t i = 0; i < GEC_COUNT(FORMATS); i++)
        if (gec_choice_index(FORMATS[i].extensions, extension) >= 0)
            return (int)i;
    return -1;
}

bool gec_markup_scan(GecMarkup markup, const char *source, bool masks, GecArena *arena, GecProse *prose,
                     GecError *err)
{
    if (!gec_prose_begin(prose, source, masks || markup == GEC_MARKUP_HTML || markup == GEC_MARKUP_MARKDOWN,
                         arena, err))
        return false;
    FORMATS[markup].scan(prose);
    return gec_prose_end(prose, &(bool){false});
}

static const char *other_form(GecMarkup markup, char before, char character)
{
    if (markup == GEC_MARKUP_HTML)
        return character == '&' ? "&amp;" : character == '<' ? "&lt;" : character == '>' ? "&gt;" : NULL;
    if (markup == GEC_MARKUP_LATEX && character == '"')
        return strchr(" \t([", before) ? "``" : "''";
    return NULL;
}

bool gec_markup_escape(GecMarkup markup, const GecPassage *passage, char before, const char *text,
                       GecArena *arena, const char **escaped, GecError *err)
{
    char *out = GEC_NEW(arena, char, strlen("&amp;") * strlen(text) + 1, err);
    if (!(*escaped = out))
        return false;
    for (; *text; before = *text++) {
        const char *form = other_form(markup, before, *text);
        if (strchr(FORMATS[markup].forbidden, *text) || strchr("\r\n", *text) ||
            (passage->is_string && *text == '%'))
            *escaped = NULL;
        if (strchr(FORMATS[markup].after_backslash, *text) || (passage->is_string && *text == '"'))
            *out++ = '\\';
        out = form ? stpcpy(out, form) : mempcpy(out, text, 1);
    }
    return true;
}
