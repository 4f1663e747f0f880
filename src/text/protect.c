#include "text/protect.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/uregex.h>

#include "base/choice.h"
#include "text/characters.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define ALPHANUMERIC LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
#define DOMAINS_AND_EXTENSIONS                                                                               \
    "com|org|net|edu|gov|int|mil|info|biz|app|dev|tech|blog|wiki|online|doc|docx|odt|json|yaml|toml|ini|"    \
    "conf|"                                                                                                  \
    "log|java|tex|jpeg|gif|wav|exe|zip|tar|txt|pdf|html|csv|jpg|png"
#define TWO_LETTER_WORDS "am|an|as|at|be|by|do|go|he|hi|if|im|in|is|it|me|my|no|of|oh|ok|on|or|so|to|up|us|we"

enum { MATCH_STEPS = 5000 }; // of ICU's, in one search: about a second

static void keep(const char *text, const char *start, const char *end, bool *is_protected)
{
    memset(is_protected + (start - text), true, end - start);
}

// An apostrophe typed as a backtick opens nothing.
static void protect_spans(const char *text, bool *is_protected)
{
    size_t unmatched = 4; // the shortest run that is known to have no partner
    for (const char *open = text; (open = strchr(open, '`'));) {
        size_t length = strspn(open, "`");
        const char *end = open + length;
        int32_t before = gec_character_before(text, open);
        if (length < unmatched && (!gec_is_letter_or_digit(before) || gec_is_unspaced(before)) &&
            !gec_is_space(gec_first_character(end))) {
            const char *close = strstr(end, &"```"[3 - length]);
            if (close)
                keep(text, open, end = close + length, is_protected);
            else
                unmatched = length;
        }
        open = end;
    }
}

bool gec_is_url(const char *run, size_t length)
{
    return memmem(run, length, "://", 3) || memmem(run, length, "www.", 4);
}

// Of what follows a stop. Writers also leave out the space after one, as in "home.it was".
static bool is_ending(const char *text, size_t length)
{
    char ending[8] = {0};
    if (length < 2 || length >= sizeof ending)
        return false;
    memcpy(ending, text, length);
    if (gec_choice_index(DOMAINS_AND_EXTENSIONS, ending) >= 0)
        return true;
    if (!strspn(ending, LOWER_CASE) || strspn(ending, LOWER_CASE "0123456789") < length)
        return false;
    bool goes_on = gec_is_one_of(text[length], "./:") && strspn(text + length + 1, LOWER_CASE "0123456789");
    return goes_on || text[length] == '/' ||
           (length == 2 ? gec_choice_index(TWO_LETTER_WORDS, ending) < 0 : !strpbrk(ending, "aeiouy"));
}

bool gec_names_host_or_file(const char *run, size_t length)
{
    for (const char *stop = run + 1; (stop = memchr(stop, '.', run + length - stop)); stop++)
        if (is_ending(stop + 1, strspn(stop + 1, ALPHANUMERIC)))
            return true;
    return length > 1 && (memchr(run, '@', length - 1) || memmem(run, length, "](", 2));
}

const char *gec_end_of_url(const char *cursor, const char *limit)
{
    for (const char *next = cursor;; cursor = next) {
        int32_t code_point = gec_utf8_next(&next);
        if (next > limit || !code_point || gec_is_space(code_point) || gec_is_one_of(code_point, "<>\"") ||
            (gec_is_unspaced(code_point) && u_ispunct(code_point)))
            return cursor;
    }
}

static void protect_addresses(const char *text, bool *is_protected)
{
    const char *limit = strchr(text, '\0');
    for (const char *start = text, *end; *start; start = end + (end == start)) {
        for (end = start; *end > ' ' && (unsigned char)*end < 0x7F;)
            end++;
        if (gec_is_url(start, end - start))
            end = gec_end_of_url(end, limit);
        else if (end == start || !gec_names_host_or_file(start, end - start))
            continue;
        const char *first = start + strspn(start, "(['\""), *last = end;
        while (last > first && strchr(".,;:!?'\"", last[-1]))
            last--;
        keep(text, GEC_MIN(first, last), last, is_protected);
    }
}

void gec_protect_code(const char *text, bool *is_protected)
{
    protect_spans(text, is_protected);
    protect_addresses(text, is_protected);
    for (const char *mark = text; (mark = strpbrk(mark, "#*<=>@\\^_{|}~")); mark++)
        is_protected[mark - text] = true;
}

struct GecKeepList {
    const char *const *words, *const *sources;
    size_t n_patterns;
    URegularExpression *patterns[];
};

GecKeepList *gec_keep_list_new(const char *const *words, const char *const *patterns, GecError *err)
{
    size_t count = 0;
    while (patterns && patterns[count])
        count++;
    GecKeepList *list = calloc(1, sizeof *list + count * sizeof *list->patterns);
    if (!list) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    *list = (GecKeepList){words, patterns, count};
    for (size_t i = 0; i < count; i++) {
        UErrorCode status = U_ZERO_ERROR;
        UText *source = utext_openUTF8(NULL, patterns[i], -1, &status);
        list->patterns[i] = uregex_openUText(source, 0, NULL, &status);
        uregex_setTimeLimit(list->patterns[i], MATCH_STEPS, &status);
        utext_close(source);
        if (U_FAILURE(status)) {
            (void)gec_fail_usage(err, "'%s' is not a regular expression: ICU says %s", patterns[i],
                                 u_errorName(status));
            gec_keep_list_free(list);
            return NULL;
        }
    }
    return list;
}

void gec_keep_list_free(GecKeepList *list)
{
    for (size_t i = 0; list && i < list->n_patterns; i++)
        uregex_close(list->patterns[i]);
    free(list);
}

static bool is_inside_word(const char *text, const char *place)
{
    int32_t before = gec_character_before(text, place), after = gec_first_character(place);
    return gec_is_letter_or_digit(before) && gec_is_letter_or_digit(after) && !gec_is_unspaced(before) &&
           !gec_is_unspaced(after);
}

bool gec_protect_listed(GecKeepList *list, const char *text, bool *is_protected, GecError *err)
{
    for (const char *const *word = list->words; word && *word; word++) {
        size_t length = strlen(*word);
        for (const char *found = text; length && (found = strstr(found, *word)); found++)
            if (!is_inside_word(text, found) && !is_inside_word(text, found + length))
                keep(text, found, found + length, is_protected);
    }
    for (size_t i = 0; i < list->n_patterns; i++) {
        UErrorCode status = U_ZERO_ERROR;
        URegularExpression *pattern = list->patterns[i];
        UText *subject = utext_openUTF8(NULL, text, (int64_t)strlen(text), &status);
        uregex_setUText(pattern, subject, &status);
        while (uregex_findNext(pattern, &status) && U_SUCCESS(status))
            keep(text, text + uregex_start64(pattern, 0, &status), text + uregex_end64(pattern, 0, &status),
                 is_protected);
        utext_close(subject);
        if (U_FAILURE(status))
            return gec_fail(err, "cannot match the pattern '%s': ICU says %s; simplify it", list->sources[i],
                            u_errorName(status));
    }
    return true;
}
