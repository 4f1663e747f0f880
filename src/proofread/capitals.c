#include "proofread/capitals.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "text/characters.h"
#include "text/english.h"
#include "text/layout.h"
#include "text/letter_case.h"

enum { MIN_SHOUTED_WORDS = 3, MIN_TITLE_WORDS = 2, MAX_MINOR_WORD = 3 };

typedef struct {
    int n_upper, n_lower;
} Letters;

static Letters count_letters(const char *word)
{
    Letters letters = {0};
    for (int32_t character; (character = gec_utf8_next(&word));) {
        letters.n_upper += u_isupper(character);
        letters.n_lower += u_islower(character);
    }
    return letters;
}

bool gec_read_capitals(GecTokens sentence, GecTokenTraits *traits, GecArena *arena, GecError *err)
{
    int n_upper_words = 0, n_lower_words = 0, n_major = 0, n_capitalised = 0;
    for (size_t t = 0; t < sentence.count; t++) {
        Letters letters = traits[t].is_opaque ? (Letters){0} : count_letters(sentence.items[t].text);
        n_upper_words += letters.n_upper > 1 && !letters.n_lower;
        n_lower_words += letters.n_lower > 0;
        n_major += letters.n_upper + letters.n_lower > MAX_MINOR_WORD;
        n_capitalised += letters.n_upper && letters.n_upper + letters.n_lower > MAX_MINOR_WORD;
    }
    bool is_shouted = n_upper_words >= MIN_SHOUTED_WORDS && !n_lower_words;
    bool is_title = !is_shouted && n_major >= MIN_TITLE_WORDS && n_capitalised == n_major &&
                    !gec_ends_sentence(sentence.items, sentence.count);
    for (size_t t = 0; t < sentence.count; t++) {
        const char **text = &sentence.items[t].text;
        traits[t].is_shouted = is_shouted;
        traits[t].is_in_title = is_title;
        if (is_shouted && !traits[t].is_opaque && strcmp(*text, "I") != 0 &&
            !(*text = gec_recase(*text, t ? u_tolower : NULL, u_tolower, arena, err)))
            return false;
    }
    return true;
}

bool gec_follow_capitals(GecTokens tokens, const GecTokenTraits *traits, GecEdit *edit, GecArena *arena,
                         GecError *err)
{

    size_t at = GEC_MIN(edit->first_token, tokens.count - 1);
    Letters old = edit->first_token < edit->end_token ? count_letters(tokens.items[at].text) : (Letters){0};
    bool is_stressed = old.n_upper > 1 && !old.n_lower && !count_letters(edit->new_words).n_upper &&
                       strcasecmp(tokens.items[at].text, edit->new_words) != 0;
    if (traits[at].is_shouted || is_stressed)
        return (edit->new_words = gec_recase(edit->new_words, u_toupper, u_toupper, arena, err));
    return !traits[at].is_in_title || !old.n_upper ||
           (edit->new_words = gec_recase(edit->new_words, u_toupper, NULL, arena, err));
}

static bool differ_only_in_case(const char *a, const char *b)
{
    while (*a || *b)
        if (u_tolower(gec_utf8_next(&a)) != u_tolower(gec_utf8_next(&b)))
            return false;
    return true;
}

// As "npm", "x86" or the "k" of "k-means".
static bool is_lower_case_name(const GecLexicon *lexicon, GecTokens tokens, size_t at)
{
    const GecToken *token = &tokens.items[at];
    const char *word = token->text;
    if (!word[1])
        return *word != 'i' && (*word != 'a' || (at + 1 < tokens.count && token[1].start == token->end));
    if (strpbrk(word, "0123456789") || !word[strspn(word, "bcdfghjklmnpqrstvwxz")])
        return true;
    char capitalised[32];
    snprintf(capitalised, sizeof capitalised, "%c%s",
             *word >= 'a' && *word <= 'z' ? *word - 'a' + 'A' : *word, word + 1);
    return lexicon && !strchr(word, '-') && !gec_lexicon_has_spelling(lexicon, word) &&
           !gec_lexicon_has_spelling(lexicon, capitalised);
}

static bool is_acronym(const GecLexicon *lexicon, const char *word)
{
    char lower[16] = "";
    Letters letters = count_letters(word);
    for (size_t i = 0; word[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)word[i]);
    return lexicon && letters.n_upper > 1 && !letters.n_lower && !gec_lexicon_has_spelling(lexicon, lower);
}

bool gec_overrides_case(GecTokens tokens, const GecTokenTraits *traits, const GecLexicon *lexicon,
                        const GecEdit *edit)
{

    size_t at = edit->first_token;
    for (size_t t = at; t < edit->end_token; t++)
        if (is_acronym(lexicon, tokens.items[t].text) && !strstr(edit->new_words, tokens.items[t].text))
            return true;
    if (edit->end_token != at + 1 || !differ_only_in_case(tokens.items[at].text, edit->new_words))
        return false;
    const char *word = tokens.items[at].text;
    Letters letters = count_letters(word);
    if (traits[at].is_in_title || traits[at].is_shouted || letters.n_upper > 1)
        return true;
    bool follows_stop = at > 1 && strcmp(tokens.items[at - 1].text, ".") == 0;
    if (follows_stop && gec_may_be_abbreviation(tokens.items[at - 2].text) &&
        strcasecmp(tokens.items[at - 2].text, "etc") != 0)
        return true;
    return !letters.n_upper && (traits[at].starts_sentence || follows_stop) &&
           is_lower_case_name(lexicon, tokens, at);
}
