// ICU proposes the breaks. It knows no abbreviations, and does not expect a learner's full stop before
// lower case or with no space after it, so the tokens have the last word.
#include "text/sentences.h"

#include <string.h>
#include <unicode/ubrk.h>

#include "text/characters.h"
#include "text/english.h"

enum { MAX_FOREIGN_ABBREVIATION = 4 }; // letters
enum { MIN_SENTENCE_TOKENS = 8 };

// Before lower case or a number, a full stop after such a word ends nothing.
static bool may_be_abbreviated(const char *word)
{
    size_t n_letters = 0;
    for (const char *cursor = word; *cursor; n_letters++)
        if (!gec_is_letter(gec_utf8_next(&cursor)))
            return strchr(word, '.') || !gec_is_letter(gec_character_before(word, strchr(word, 0)));
    return n_letters == strlen(word) ? gec_is_cut_abbreviation(word) : n_letters <= MAX_FOREIGN_ABBREVIATION;
}

// As "м." in "м. Київ". English keeps the stop in the token.
static bool is_small_initial(const char *word)
{
    return u_islower(gec_utf8_next(&word)) && !*word;
}

// Whether a stop after this word may end a writer's sentence although lower case follows.
static bool ends_before_lower_case(const char *word, const char *next, size_t n_before)
{
    return !gec_may_be_abbreviation(word) &&
           (strcmp(next, "i") == 0 ||
            (n_before >= MIN_SENTENCE_TOKENS && strlen(word) > MAX_FOREIGN_ABBREVIATION));
}

// `next` has `n_before` tokens of the same sentence before it.
static bool starts_sentence(const GecToken *next, size_t n_before, bool is_proposed, GecSplitting splitting)
{
    const char *last = next[-1].text;
    int32_t first = gec_first_character(next->text);
    if (strcmp(last, ".") == 0 && n_before > 1) {
        if (u_isupper(first))
            return !is_small_initial(next[-2].text) && (is_proposed || strlen(next[-2].text) > 1);
        if (gec_is_letter_or_digit(first))
            return next[-1].end < next->start && !may_be_abbreviated(next[-2].text) &&
                   (splitting == GEC_SPLIT_AT_EVERY_STOP ||
                    ends_before_lower_case(next[-2].text, next->text, n_before));
    }
    if (u_islower(first)) // "Why?" he said.
        return is_proposed && gec_is_one_of(*last, "!?");
    return is_proposed && !(gec_is_letter(gec_first_character(last)) && last[strlen(last) - 1] == '.');
}

static bool add_sentences(UBreakIterator *breaks, GecTokens tokens, GecSplitting splitting, GecArena *arena,
                          GecSentences *sentences, GecError *err)
{
    int32_t proposed = 0;
    for (size_t first = 0, end = 1; end <= tokens.count; end++) {
        if (end < tokens.count) {
            const GecToken *next = &tokens.items[end];
            while (proposed != UBRK_DONE && (size_t)proposed < next[-1].end)
                proposed = ubrk_next(breaks);
            if (!starts_sentence(next, end - first, proposed != UBRK_DONE && (size_t)proposed <= next->start,
                                 splitting))
                continue;
        }
        GecTokens *sentence = GEC_PUSH(arena, sentences, err);
        if (!sentence)
            return false;
        *sentence = (GecTokens){tokens.items + first, end - first, 0};
        first = end;
    }
    return true;
}

bool gec_sentences_split(const char *text, GecTokens tokens, GecSplitting splitting, GecArena *arena,
                         GecSentences *sentences, GecError *err)
{
    *sentences = (GecSentences){0};
    UErrorCode status = U_ZERO_ERROR;
    UText *source = utext_openUTF8(NULL, text, (int64_t)strlen(text), &status);
    UBreakIterator *breaks = ubrk_open(UBRK_SENTENCE, "en", NULL, 0, &status);
    if (U_SUCCESS(status))
        ubrk_setUText(breaks, source, &status);
    bool ok = U_SUCCESS(status) ? add_sentences(breaks, tokens, splitting, arena, sentences, err)
                                : gec_fail(err, "cannot find sentences: ICU says %s", u_errorName(status));
    ubrk_close(breaks);
    utext_close(source);
    return ok;
}
