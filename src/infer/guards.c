#include "infer/guards.h"

#include <stdlib.h>
#include <string.h>

#include "text/characters.h"
#include "text/english.h"
#include "text/layout.h"

// Tokens [start, end) give way to `words`.
typedef struct {
    size_t start, end;
    GecWords words;
    bool starts_at_cut, ends_at_cut; // the sentence goes on there, but the model did not see it whole
} Change;

bool gec_touches_protected(const GecGuardedLine *line, size_t start, size_t end)
{
    const GecToken *tokens = line->tokens.items;
    if (start < end)
        return memchr(line->is_protected + tokens[start].start, true,
                      tokens[end - 1].end - tokens[start].start);
    return start > 0 && start < line->tokens.count &&
           !memchr(line->is_protected + tokens[start - 1].end - 1, false,
                   tokens[start].start - tokens[start - 1].end + 2);
}

// Reads the digits of a row of words, with each mark that stands right before one, as in -0.25 or 10:30.
typedef struct {
    GecWords words; // yet to be begun
    const char *cursor;
    bool is_in_number;
} Digits;

// Gives 0 at the end, and the first character of a number as its negative.
static int32_t next_digit(Digits *digits)
{
    while (*digits->cursor || digits->words.count) {
        if (!*digits->cursor)
            *digits = (Digits){gec_words_between(digits->words, 1, digits->words.count), *digits->words.items,
                               false};
        int32_t character = gec_utf8_next(&digits->cursor);
        bool goes_on = digits->is_in_number;
        digits->is_in_number = u_isdigit(character) ||
                               (!gec_is_letter(character) && u_isdigit(gec_first_character(digits->cursor)));
        if (digits->is_in_number)
            return goes_on ? character : -character;
    }
    return 0;
}

static bool alters_numbers(const GecToken *tokens, Change change)
{
    Digits new = {change.words, "", false};
    for (size_t t = change.start; t < change.end; t++) {
        Digits old = {.cursor = tokens[t].text};
        for (int32_t digit; (digit = next_digit(&old));)
            if (digit != next_digit(&new))
                return true;
    }
    return next_digit(&new);
}

// As the hyphen of 555-0134 is, which may be a token of its own.
static bool is_inside_number(GecTokens tokens, Change change)
{
    if (!change.start || change.end == tokens.count)
        return false;
    for (size_t t = change.start; t <= change.end; t++)
        if (tokens.items[t - 1].end != tokens.items[t].start)
            return false;
    const char *before = tokens.items[change.start - 1].text;
    return u_isdigit(gec_character_before(before, strchr(before, 0))) &&
           u_isdigit(gec_first_character(tokens.items[change.end].text));
}

static bool is_word(const char *token)
{
    return !gec_is_clitic(token) && !gec_is_one_of(gec_first_character(token), ".,;:!?。，、；：！？");
}

static bool adds_words(const GecToken *tokens, Change change)
{
    size_t n_old = 0, n_new = 0;
    for (size_t t = change.start; t < change.end; t++)
        n_old += is_word(tokens[t].text);
    for (size_t w = 0; w < change.words.count; w++)
        n_new += is_word(change.words.items[w]);
    return n_new > n_old;
}

static bool is_unreadable(const GecGuardedLine *line, size_t index)
{
    const GecToken *token = &line->tokens.items[index];
    return memchr(line->is_unreadable + token->start, true, token->end - token->start);
}

// "x to" inserted after "to" is also "to x" inserted before it, so words that are said again do not part a
// change from its neighbour.
static bool is_beside_unreadable(const GecGuardedLine *line, Change change)
{
    GecTokens tokens = line->tokens;
    size_t start = change.start, end = change.end;
    for (size_t w = change.words.count;
         w-- && start && strcmp(change.words.items[w], tokens.items[start - 1].text) == 0;)
        if (is_unreadable(line, --start))
            return true;
    for (size_t w = 0; w < change.words.count && end < tokens.count &&
                       strcmp(change.words.items[w], tokens.items[end].text) == 0;
         w++)
        if (is_unreadable(line, end++))
            return true;
    return (start && is_unreadable(line, start - 1)) || (end < tokens.count && is_unreadable(line, end));
}

static bool is_respelling(const char *old, const char *new)
{
    int32_t first = gec_first_character(old);
    return !gec_is_clitic(new) && gec_is_letter(first) && first == gec_first_character(new);
}

// Where a sentence is cut short, a model adds a stop, a capital or a word, or drops one. Only word for word
// is to be trusted there, and at the cut itself only a word with the same first letter.
static bool completes_at_cut(const GecToken *tokens, Change change)
{
    size_t count = change.words.count;
    if (!count || count != change.end - change.start)
        return change.starts_at_cut || change.ends_at_cut;
    return (change.starts_at_cut && !is_respelling(tokens[change.start].text, change.words.items[0])) ||
           (change.ends_at_cut && !is_respelling(tokens[change.end - 1].text, change.words.items[count - 1]));
}

static bool is_allowed(const GecGuardedLine *line, Change change)
{
    const GecToken *tokens = line->tokens.items;
    if (completes_at_cut(tokens, change) || gec_touches_protected(line, change.start, change.end))
        return false;
    return !line->is_unreadable ||
           !(alters_numbers(tokens, change) || is_inside_number(line->tokens, change) ||
             (adds_words(tokens, change) && is_beside_unreadable(line, change)));
}

static int by_value(const void *left, const void *right)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    return (a > b) - (a < b);
}

// Whether a sentence was split there, and not at a full stop.
static bool is_cut(const GecGuardedLine *line, GecCuts cuts, size_t token)
{
    return cuts.count &&
           bsearch(&(size_t){token - cuts.offset}, cuts.items, cuts.count, sizeof *cuts.items, by_value) &&
           !gec_ends_sentence(&line->tokens.items[token - 1], 1);
}

static bool join_edits(const GecGuardedLine *line, GecCuts cuts, GecEdits edits, GecArena *arena,
                       Change *change, GecError *err)
{
    size_t start = edits.items->first_token, end = edits.items[edits.count - 1].end_token;
    *change = (Change){
        start, end, .starts_at_cut = (line->starts_in_sentence && !start) || is_cut(line, cuts, start),
        .ends_at_cut = (line->ends_in_sentence && end == line->tokens.count) || is_cut(line, cuts, end)};
    GecWords texts = {GEC_NEW(arena, const char *, edits.count, err), edits.count};
    for (size_t i = 0; texts.items && i < edits.count; i++)
        texts.items[i] = edits.items[i].new_words;
    const char *text = texts.items ? gec_words_join(texts, arena, err) : NULL;
    return text && gec_words_split(text, arena, &change->words, err);
}

bool gec_drop_forbidden(const GecGuardedLine *line, GecCuts cuts, GecEdits *edits, GecArena *arena,
                        GecError *err)
{
    GecEdit *all = edits->items;
    size_t n_kept = 0;
    for (size_t first = 0, end = 1; first < edits->count; first = end++) {
        while (end < edits->count && all[end - 1].end_token == all[end].first_token &&
               !is_cut(line, cuts, all[end].first_token))
            end++;
        Change change;
        if (!join_edits(line, cuts, (GecEdits){all + first, end - first, 0}, arena, &change, err))
            return false;
        if (!is_allowed(line, change))
            continue;
        memmove(all + n_kept, all + first, (end - first) * sizeof *all);
        n_kept += end - first;
    }
    edits->count = n_kept;
    return true;
}
