#include "serve/http/languagetool.h"

#include <math.h>
#include <string.h>

#include "base/choice.h"
#include "serve/findings.h"
#include "serve/http/annotated.h"
#include "serve/http/form.h"
#include "serve/http/languages.h"
#include "serve/http/rules.h"
#include "text/sentences.h"

enum { CONTEXT_UNITS = 40 };
enum {
    MAX_SENTENCE_BYTES = 1000
}; // to each side of a match, so that an answer grows no faster than its text

typedef struct {
    size_t start, end;
} Range;

typedef struct {
    const GecHttpRequest *request;
    GecAnnotatedText text;
    GEC_LIST(Range) sentences; // of the prose
    GecFindingList findings;
    bool is_incomplete;
} Check;

// Counts the UTF-16 units before places, which are asked for in order.
typedef struct {
    const char *cursor;
    size_t n_units;
} Offsets;

static json_int_t offset_of(Offsets *offsets, const char *place)
{
    offsets->n_units += gec_utf16_units(offsets->cursor, place);
    offsets->cursor = place;
    return (json_int_t)offsets->n_units;
}

static json_t *software_json(void)
{
    return json_pack("{ss ss ss ss si sb ss}", "name", "gectrain", "version", GEC_VERSION, "buildDate", "",
                     "commit", "", "apiVersion", 1, "premium", false, "status", "");
}

static const char *start_of_character(const char *at)
{
    while ((*at & 0xC0) == 0x80)
        at--;
    return at;
}

// It is on one line, with dots where it was cut, as LanguageTool has it.
static json_t *context_json(const char *text, Range match, GecArena *arena, GecError *err)
{
    const char *start = text + match.start, *end = text + match.end, *first = start, *last = end;
    while (first > text && gec_utf16_units(first, start) < CONTEXT_UNITS)
        first = start_of_character(first - 1);
    while (*last && gec_utf16_units(end, last) < CONTEXT_UNITS)
        gec_utf8_next(&last);
    const char *before = first > text ? "..." : "";
    char *shown =
        gec_arena_printf(arena, err, "%s%.*s%s", before, (int)(last - first), first, *last ? "..." : "");
    for (char *at = shown; at && (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    return shown ? json_pack("{ss sI sI}", "text", shown, "offset",
                             (json_int_t)strlen(before) + (json_int_t)gec_utf16_units(first, start), "length",
                             (json_int_t)gec_utf16_units(start, end))
                 : NULL;
}

static json_t *sentence_json(const char *prose, Range sentence, const GecFinding *finding)
{
    size_t start = GEC_MAX(sentence.start + MAX_SENTENCE_BYTES, finding->start) - MAX_SENTENCE_BYTES;
    const char *first = start_of_character(prose + start);
    const char *end = start_of_character(prose + GEC_MIN(sentence.end, finding->end + MAX_SENTENCE_BYTES));
    return json_stringn(first, GEC_MAX(end, first) - first);
}

static json_t *match_json(const Check *check, const GecFinding *finding, const GecCheckRule *rule,
                          Range sentence, Offsets *offsets, GecError *err)
{
    const char *original = check->text.original;
    Range at = {finding->start, finding->end};
    gec_annotated_locate(&check->text, &at.start, &at.end);
    json_int_t offset = offset_of(offsets, original + at.start);
    return json_pack("{ss ss s[{ss sf}] sI sI so so s{ss} so sb si}", "message", finding->message,
                     "shortMessage", rule->short_message, "replacements", "value", finding->replacement,
                     "confidence", finding->confidence, "offset", offset, "length",
                     offset_of(offsets, original + at.end) - offset, "context",
                     context_json(original, at, check->request->arena, err), "sentence",
                     sentence_json(check->text.prose, sentence, finding), "type", "typeName",
                     strcmp(rule->category, "TYPOS") == 0 ? "UnknownWord" : "Other", "rule",
                     gec_rule_json(rule), "ignoreForIncompleteSentence", false, "contextForSureMatch", 0);
}

static bool append(json_t *answer, const char *key, json_t *item, GecError *err)
{
    return json_array_append_new(json_object_get(answer, key), item) == 0 || gec_fail(err, "out of memory");
}

static bool add_matches(const Check *check, json_t *answer, GecError *err)
{
    Offsets offsets = {check->text.original, 0};
    size_t s = 0;
    for (size_t i = 0; i < check->findings.count; i++) {
        const GecFinding *finding = &check->findings.items[i];
        GecCheckRule rule = gec_rule_of(finding->type);
        while (s + 1 < check->sentences.count && check->sentences.items[s].end <= finding->start)
            s++;
        Range sentence =
            check->sentences.count ? check->sentences.items[s] : (Range){finding->start, finding->end};
        if (gec_rule_is_wanted(check->request->parameters, &rule) &&
            !append(answer, "matches", match_json(check, finding, &rule, sentence, &offsets, err), err))
            return false;
    }
    return true;
}

static bool add_sentence_ranges(const Check *check, json_t *answer, GecError *err)
{
    Offsets offsets = {check->text.original, 0};
    for (size_t i = 0; i < check->sentences.count; i++) {
        Range range = check->sentences.items[i];
        if (!gec_annotated_locate(&check->text, &range.start, &range.end))
            continue;
        json_int_t start = offset_of(&offsets, check->text.original + range.start);
        if (!append(answer, "sentenceRanges",
                    json_pack("[II]", start, offset_of(&offsets, check->text.original + range.end)), err))
            return false;
    }
    return true;
}

static bool find_sentences(Check *check, GecTextStyle style, GecError *err)
{
    GecArena *arena = check->request->arena;
    const char *prose = check->text.prose;
    for (const char *start = prose, *end; *start; start = end + strspn(end, "\n")) {
        end = strstr(start, "\n\n");
        end = end ? end : strchr(start, '\0');
        const char *paragraph = gec_arena_strndup(arena, start, end - start, err);
        GecTokens tokens;
        GecSentences found;
        if (!paragraph || !gec_tokenize(style, paragraph, arena, &tokens, err) ||
            !gec_sentences_split(paragraph, tokens, GEC_SPLIT_WHERE_SURE, arena, &found, err))
            return false;
        for (size_t s = 0; s < found.count; s++) {
            Range *range = GEC_PUSH(arena, &check->sentences, err);
            if (!range)
                return false;
            GecTokens own = found.items[s];
            *range = (Range){start - prose + own.items->start, start - prose + own.items[own.count - 1].end};
        }
    }
    return true;
}

static bool find_errors(Check *check, GecHttpResponse *response, GecError *err)
{
    const GecHttpRequest *request = check->request;
    const char *lambda = gec_parameter(request->parameters, "lambda");
    if (!lambda && strcasecmp(gec_json_text(request->parameters, "level"), "picky") == 0 &&
        !isnan(gectrain_lambda(request->service->model, "recall")))
        lambda = "recall";
    GecDocument document;
    GecTextEdits found;
    bool ok = gec_request_document(request, lambda, gec_parameter(request->parameters, "min_confidence"),
                                   &document, response, err) &&
              gec_proofread_text(&document, check->text.prose, request->arena, &found, err) &&
              gec_findings_make(check->text.prose, check->text.origins, found.edits, request->arena,
                                &check->findings, err) &&
              find_sentences(check, document.proofreader.parser.corrector->style, err);
    check->is_incomplete = ok && found.n_abandoned_lines;
    gec_document_end(&document);
    return ok;
}

// Some clients ask in both partial modes and merge the answers, so one of those has no matches.
bool gec_route_check(const GecHttpRequest *request, GecHttpResponse *response, GecError *err)
{
    enum { TEXT_LEVEL_ONLY = 2 };
    const char *mode_name = gec_parameter(request->parameters, "mode");
    int mode = gec_choice_index("all|allButTextLevelOnly|textLevelOnly", mode_name ? mode_name : "all");
    if (mode < 0)
        return gec_refuse(response, 400, err, "'mode' must be all, allButTextLevelOnly or textLevelOnly");
    Check check = {.request = request};
    json_t *language = gec_annotated_read(request, &check.text, response, err)
                           ? gec_request_language(request, response, err)
                           : NULL;
    if (!language || !gec_rules_check(request->parameters, response, err) ||
        (mode != TEXT_LEVEL_ONLY && !find_errors(&check, response, err))) {
        json_decref(language);
        return false;
    }
    json_t *answer = gec_json_made(json_pack("{so s{sb} so s[] s[]}", "software", software_json(), "warnings",
                                             "incompleteResults", check.is_incomplete, "language", language,
                                             "matches", "sentenceRanges"),
                                   err);
    if (answer && add_matches(&check, answer, err) && add_sentence_ranges(&check, answer, err))
        return gec_respond_json(request, answer, response, err);
    json_decref(answer);
    return false;
}

bool gec_route_info(const GecHttpRequest *request, GecHttpResponse *response, GecError *err)
{
    return gec_respond_json(request, json_pack("{so}", "software", software_json()), response, err);
}

bool gec_route_max_text_length(const GecHttpRequest *request, GecHttpResponse *response, GecError *err)
{
    return (response->body = gec_arena_printf(request->arena, err, "%zu", request->service->max_characters));
}

bool gec_route_words(const GecHttpRequest *request, GecHttpResponse *response, GecError *err)
{
    (void)request;
    return gec_refuse(response, 400, err,
                      "there are no accounts, and so no dictionaries; start the server with --keep-file");
}
