#include "proofread/messages.h"

#include <ctype.h>
#include <string.h>

enum { MAX_QUOTED_BYTES = 60 };

// For each of ERRANT's categories: if a word is wrong, missing, or not needed.
static const struct {
    const char *category, *wrong, *missing, *surplus;
} REASONS[] = {
    {"ADJ", "this adjective fits better", "an adjective is missing", "the adjective is not needed"},
    {"ADJ:FORM", "the comparison needs this form", "the comparison needs it",
     "the comparison does not need it"},
    {"ADV", "this adverb fits better", "an adverb is missing", "the adverb is not needed"},
    {"CONJ", "this linking word fits better", "a linking word is missing", "the linking word is not needed"},
    {"CONTR", "it is the usual written form", NULL, NULL},
    {"DET", "the noun needs this article or determiner", "the noun needs an article or determiner",
     "the noun needs no article or determiner here"},
    {"MORPH", "the sentence needs this form of the word", NULL, NULL},
    {"NOUN", "this noun fits better", "a noun is missing", "the noun is not needed"},
    {"NOUN:INFL", "the plural is irregular, or the noun has none", NULL, NULL},
    {"NOUN:NUM", "the noun should change between singular and plural", NULL, NULL},
    {"NOUN:POSS", "the possessive has this form", "the noun should be possessive",
     "the noun should not be possessive"},
    {"ORTH", "the capitals or the spaces should change", NULL, NULL},
    {"PART", "the verb takes this particle", "the verb takes a particle", "the verb takes no particle"},
    {"PREP", "this preposition fits here", "a preposition is missing", "no preposition is needed"},
    {"PRON", "this pronoun fits here", "a pronoun is missing", "the pronoun is not needed"},
    {"PUNCT", "this punctuation fits here", "punctuation is missing", "no punctuation is needed"},
    {"SPELL", "the word seems misspelt", NULL, NULL},
    {"VERB", "this verb fits better", "a verb is missing", "the verb is not needed"},
    {"VERB:FORM", "the verb needs this form", "the verb needs it", "the verb does not need it"},
    {"VERB:INFL", "the verb is irregular", NULL, NULL},
    {"VERB:SVA", "the verb must agree with its subject", NULL, NULL},
    {"VERB:TENSE", "this tense fits here", "the tense needs it", "the tense does not need it"},
    {"WO", "the words belong in this order", NULL, NULL},
};

static const char *reason_for(const char *type, bool has_old, bool has_new)
{
    const char *category = strchr(type, ':'), *reason = NULL;
    for (size_t i = 0; category && i < GEC_COUNT(REASONS); i++)
        if (strcmp(REASONS[i].category, category + 1) == 0)
            reason = !has_old ? REASONS[i].missing : !has_new ? REASONS[i].surplus : REASONS[i].wrong;
    return reason     ? reason
           : !has_old ? "something is missing here"
           : !has_new ? "it is not needed"
                      : "it reads better here";
}

static const char *quotable(const char *text, size_t length, GecArena *arena, GecError *err)
{
    GecWords words;
    const char *copy = gec_arena_strndup(arena, text, length, err);
    const char *joined =
        copy && gec_words_split(copy, arena, &words, err) ? gec_words_join(words, arena, err) : NULL;
    return joined ? gec_word_start(joined, MAX_QUOTED_BYTES, arena, err) : NULL;
}

// The word that ends at `end`; it may be empty.
static const char *word_before(const char *line, const char *end, GecArena *arena, GecError *err)
{
    while (end > line && end[-1] == ' ')
        end--;
    const char *start = end;
    while (start > line && start[-1] != ' ' && (end - start < MAX_QUOTED_BYTES || (*start & 0xC0) == 0x80))
        start--;
    return quotable(start, end - start, arena, err);
}

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '\'';
}

// An edit of "nt" is shown as one of "cant".
static bool quote_words(const GecEdit *edit, const char *line, GecArena *arena, const char **old,
                        const char **new, GecError *err)
{
    const char *start = line + edit->start, *end = line + edit->end, *text = edit->replacement;
    const char *first = start, *last = end;
    bool starts_in_word = is_in_word(*text ? *text : *start) && (start == end || is_in_word(*start));
    bool ends_in_word =
        is_in_word(*text ? text[strlen(text) - 1] : end[-1]) && (start == end || is_in_word(end[-1]));
    while (starts_in_word && first > line && start - first < MAX_QUOTED_BYTES &&
           isalnum((unsigned char)first[-1]))
        first--;
    while (ends_in_word && last - end < MAX_QUOTED_BYTES && is_in_word(*last))
        last++;
    const char *whole =
        gec_arena_printf(arena, err, "%.*s%s%.*s", (int)(start - first), first, text, (int)(last - end), end);
    return whole && (*old = quotable(first, last - first, arena, err)) &&
           (*new = quotable(whole, strlen(whole), arena, err));
}

const char *gec_edit_message(const GecEdit *edit, const char *line, GecArena *arena, GecError *err)
{
    const char *old, *new;
    const char *before = quote_words(edit, line, arena, &old, &new, err)
                             ? word_before(line, line + edit->start, arena, err)
                             : NULL;
    if (!before)
        return NULL;
    const char *reason = reason_for(edit->type, *old, *new);
    if (*old)
        return gec_arena_printf(arena, err, "%s '%s': %s", *new ? "Use" : "Remove", *new ? new : old, reason);
    if (!*new)
        return gec_arena_printf(arena, err, "%s space after '%s'",
                                *edit->replacement ? "Add a" : "Remove the", before);
    return *before ? gec_arena_printf(arena, err, "Add '%s' after '%s': %s", new, before, reason)
                   : gec_arena_printf(arena, err, "Add '%s': %s", new, reason);
}
