#include "serve/lsp/diagnostics.h"

#include <curl/curl.h>
#include <string.h>

#include "base/choice.h"
#include "serve/findings.h"
#include "text/characters.h"

enum { SEVERITY_INFORMATION = 3, MAX_KEPT_BYTES = 100 };

static const char *const LANGUAGE_IDS[] = {[GEC_MARKUP_MARKDOWN] = "markdown|rmd|quarto|pandoc",
                                           [GEC_MARKUP_LATEX] = "latex|tex|plaintex",
                                           [GEC_MARKUP_HTML] = "html|xhtml",
                                           [GEC_MARKUP_EMAIL] = "mail|email"};

bool gec_uri_path(const char *uri, GecArena *arena, const char **path, GecError *err)
{
    static const char START[] = "file:///";
    *path = NULL;
    if (strncmp(uri, START, strlen(START)) != 0)
        return true;
    char *decoded = curl_easy_unescape(NULL, uri + strlen(START) - 1, 0, NULL);
    return (*path = decoded) ? gec_arena_defer(arena, curl_free, decoded, err)
                             : gec_fail(err, "out of memory");
}

// As "Signed-off-by: Ann".
static bool is_trailer(const char *line)
{
    size_t length = strspn(line, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-");
    return line[length] == ':' &&
           (memchr(line, '-', length) || gec_is_listed("Fixes|Closes|Link|Cc|Refs", line, length));
}

// Turns what git adds or reads into blank lines, so that the rest stays in place.
static void blank_for_commit(char *text)
{
    for (char *line = text, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        if (*line == '#' && memmem(line, end - line, "-- >8 --", strlen("-- >8 --")))
            end = strchr(line, '\0');
        if (*line == '#' || (line > text && is_trailer(line)))
            memset(line, '\n', end - line);
    }
}

// A position, which moves forward through the text.
typedef struct {
    const char *cursor;
    json_int_t line, character;
} Position;

static json_t *position_json(Position *at, const char *place)
{
    for (; at->cursor < place; at->cursor++) {
        bool ends_line = *at->cursor == '\n' || (*at->cursor == '\r' && at->cursor[1] != '\n');
        at->line += ends_line;
        at->character =
            ends_line ? 0 : at->character + (json_int_t)gec_utf16_units(at->cursor, at->cursor + 1);
    }
    return json_pack("{sI sI}", "line", at->line, "character", at->character);
}

static json_t *word_json(const char *text, const GecFinding *finding)
{
    const char *start = text + finding->start + strspn(text + finding->start, " "),
               *end = text + finding->end;
    bool is_word = !finding->is_insertion && start < end && end - start <= MAX_KEPT_BYTES &&
                   gec_has_letter(start, end - start);
    for (const char *at = start; is_word && at < end;)
        is_word = !gec_is_space(gec_utf8_next(&at));
    return is_word ? json_stringn(start, end - start) : json_null();
}

static json_t *findings_json(const char *text, GecFindingList findings, bool is_commit, GecError *err)
{
    json_t *all = json_array();
    Position at = {text, 0, 0};
    for (size_t i = 0; all && i < findings.count; i++) {
        const GecFinding *finding = &findings.items[i];
        json_t *start = position_json(&at, text + finding->start);
        if (is_commit && !at.line && strstr(finding->type, "ORTH")) { // projects differ on a subject's case
            json_decref(start);
            continue;
        }
        json_t *item =
            json_pack("{s{s{so so} si ss ss ss} ss so}", "diagnostic", "range", "start", start, "end",
                      position_json(&at, text + finding->end), "severity", SEVERITY_INFORMATION, "source",
                      "gectrain", "code", finding->type, "message", finding->message, "replacement",
                      finding->replacement, "word", word_json(text, finding));
        if (json_array_append_new(all, item) != 0) {
            json_decref(all);
            all = NULL;
        }
    }
    return gec_json_made(all, err);
}

json_t *gec_lsp_check(const GecLspHost *host, const GecLspCheck *check, GecArena *arena, GecError *err)
{
    const char *path;
    char *text = gec_arena_strndup(arena, check->text, strlen(check->text), err);
    if (!text || !gec_uri_path(check->uri, arena, &path, err))
        return NULL;
    bool is_commit = gec_choice_index("gitcommit|git-commit", check->language_id) >= 0 ||
                     (path && strcmp(basename(path), "COMMIT_EDITMSG") == 0),
         is_excluded;
    if (is_commit)
        blank_for_commit(text);
    GecDocument document;
    GecTextEdits found = {0};
    GecFindingList findings;
    bool ok = host->begin(host->state, path, check->settings, arena, &document, &is_excluded, err);
    for (GecMarkup markup = GEC_MARKUP_MARKDOWN; markup < GEC_COUNT(LANGUAGE_IDS); markup++)
        if (gec_choice_index(LANGUAGE_IDS[markup], check->language_id) >= 0)
            document.markup = markup;
    document.proofreader.settings.cancellation = check->cancellation;
    ok = ok && (is_excluded || gec_proofread_text(&document, text, arena, &found, err)) &&
         gec_findings_make(check->text, NULL, found.edits, arena, &findings, err);
    gec_document_end(&document);
    return ok ? findings_json(check->text, findings, is_commit, err) : NULL;
}

json_t *gec_lsp_diagnostics(const json_t *findings)
{
    json_t *all = json_array();
    for (size_t i = 0; i < json_array_size(findings); i++)
        json_array_append(all, json_object_get(json_array_get(findings, i), "diagnostic"));
    return all;
}

static bool ends_before(const json_t *first, const json_t *second)
{
    const json_t *end = json_object_get(first, "end"), *start = json_object_get(second, "start");
    double lines = gec_json_number(start, "line") - gec_json_number(end, "line");
    return lines > 0 ||
           (lines == 0 && gec_json_number(start, "character") > gec_json_number(end, "character"));
}

json_t *gec_lsp_actions(const json_t *findings, const char *uri, const json_t *range)
{
    json_t *all = json_array();
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        json_t *diagnostic = json_object_get(finding, "diagnostic"),
               *own = json_object_get(diagnostic, "range");
        const char *word = gec_json_text(finding, "word");
        if (ends_before(own, range) || ends_before(range, own))
            continue;
        json_array_append_new(
            all, json_pack("{ss ss s[O] sb s{s{s[{sO ss}]}}}", "title", gec_json_text(diagnostic, "message"),
                           "kind", "quickfix", "diagnostics", diagnostic, "isPreferred", true, "edit",
                           "changes", uri, "range", own, "newText", gec_json_text(finding, "replacement")));
        if (*word)
            json_array_append_new(all, json_pack("{ss++ ss s[O] s{ss ss s[ss]}}", "title", "Keep '", word,
                                                 "'", "kind", "quickfix", "diagnostics", diagnostic,
                                                 "command", "title", "Keep this word", "command",
                                                 GEC_KEEP_COMMAND, "arguments", uri, word));
    }
    return all;
}
