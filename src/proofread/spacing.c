#include "proofread/spacing.h"

#include <string.h>

#include "text/characters.h"
#include "text/english.h"

enum { QUOTE_REACH = 24 }; // tokens within which a single quote's partner is looked for

typedef enum { WORD, CLITIC, CLOSER, OPENER, QUOTE, JOINER } Kind;

// A token of the corrected line.
typedef struct {
    const char *text;
    Kind kind;
    const GecEdit *edit;   // that brings it, or NULL for
    const GecToken *token; // one that stays
    bool clings_left, clings_right;
} Item;

typedef struct {
    const char *start;
    size_t length;
} Gap;

typedef struct {
    const GecWrittenLine *line;
    GEC_LIST(Item) items;
    GEC_LIST(char) bytes; // of the replacement at hand
    GecArena *arena;
} Placing;

static Kind kind_of(const char *word)
{
    if (gec_is_clitic(word))
        return CLITIC;
    for (const char *cursor = word; *cursor;)
        if (gec_is_letter_or_digit(gec_utf8_next(&cursor)))
            return WORD;
    int32_t first = gec_first_character(word);
    return gec_is_one_of(first, ".,;:!?)]}%…”»’。，、；：！？") ? CLOSER
           : gec_is_one_of(first, "([{“«‘„¿¡$£€")               ? OPENER
           : gec_is_one_of(first, "\"'")                        ? QUOTE
           : strcmp(word, "-") == 0 || strcmp(word, "/") == 0   ? JOINER
                                                                : WORD;
}

static bool list_items(Placing *placing, GecEdits edits, GecError *err)
{
    GecTokens tokens = placing->line->tokens;
    for (size_t e = 0, t = 0;; t = edits.items[e++].end_token) {
        for (size_t end = e < edits.count ? edits.items[e].first_token : tokens.count; t < end; t++) {
            Item *item = GEC_PUSH(placing->arena, &placing->items, err);
            if (!item)
                return false;
            *item = (Item){tokens.items[t].text, kind_of(tokens.items[t].text), .token = &tokens.items[t]};
        }
        if (e == edits.count)
            return true;
        GecWords words;
        if (!gec_words_split(edits.items[e].new_words, placing->arena, &words, err))
            return false;
        for (size_t w = 0; w < words.count; w++) {
            Item *item = GEC_PUSH(placing->arena, &placing->items, err);
            if (!item)
                return false;
            *item = (Item){words.items[w], kind_of(words.items[w]), .edit = &edits.items[e]};
        }
    }
}

// A mark that stays keeps the habits that the writer gave it.
static void cling_as_written(Item *item, GecTokens tokens)
{
    const GecToken *token = item->token;
    bool is_tight_left = token > tokens.items && token[-1].end == token->start;
    bool is_tight_right = token + 1 < tokens.items + tokens.count && token->end == token[1].start;
    if (item->kind == QUOTE) {
        item->clings_right = is_tight_right && kind_of(token[1].text) != CLOSER;
        item->clings_left = is_tight_left && !item->clings_right;
    } else {
        item->clings_left = is_tight_left && item->kind != WORD && item->kind != OPENER;
        item->clings_right = is_tight_right && (item->kind == OPENER || item->kind == JOINER);
    }
}

// Of a new quote, while none is open. A single one without a partner is a possessive's apostrophe.
static bool opens_quote(const Placing *placing, size_t i)
{
    const Item *items = placing->items.items;
    if (i + 1 == placing->items.count || items[i + 1].kind == CLOSER)
        return false;
    for (size_t j = i + 1; j < GEC_MIN(i + QUOTE_REACH, placing->items.count); j++)
        if (strcmp(items[j].text, "'") == 0)
            return true;
    return *items[i].text == '"' || !i;
}

// Of a new "-" or "/": in the place of other punctuation, or beside some, it is a dash.
static bool joins_words(const Placing *placing, size_t i)
{
    const Item *item = &placing->items.items[i];
    const GecEdit *edit = item->edit;
    if (!i || i + 1 == placing->items.count || (item[-1].kind != WORD && item[-1].kind != CLITIC) ||
        item[1].kind != WORD)
        return false;
    bool replaces_mark = edit->first_token < edit->end_token && item[-1].edit != edit &&
                         kind_of(placing->line->tokens.items[edit->first_token].text) == CLOSER;
    return *item->text == '/' || !(placing->line->style.keeps_hyphens || replaces_mark);
}

static void decide_clinging(Placing *placing)
{
    bool is_open[2] = {false, false}; // a single quote, a double one
    for (size_t i = 0; i < placing->items.count; i++) {
        Item *item = &placing->items.items[i];
        bool *open = &is_open[*item->text == '"'];
        if (item->token) {
            cling_as_written(item, placing->line->tokens);
        } else {
            item->clings_right = item->kind == OPENER || (item->kind == JOINER && joins_words(placing, i)) ||
                                 (item->kind == QUOTE && !*open && opens_quote(placing, i));
            item->clings_left = item->kind == CLOSER || item->kind == CLITIC ||
                                (item->kind == JOINER && item->clings_right) ||
                                (item->kind == QUOTE && !item->clings_right);
        }
        if (item->kind == QUOTE)
            *open = item->clings_right;
    }
}

static Gap gap_before_token(const GecWrittenLine *line, size_t t)
{
    const GecToken *token = &line->tokens.items[t];
    return t && t < line->tokens.count ? (Gap){line->text + token[-1].end, token->start - token[-1].end}
                                       : (Gap){"", 0};
}

static bool are_one_word(const char *left, const char *right)
{
    char word[16];
    return snprintf(word, sizeof word, "%s%s", left, right) < (int)sizeof word &&
           gec_contraction_cut(word) == strlen(left);
}

// The space before item i. `t` is the source token whose place the item takes, or 0 if it takes none.
static Gap choose_gap(const Placing *placing, size_t i, size_t t)
{
    const GecWrittenLine *line = placing->line;
    const Gap none = {"", 0}, written = gap_before_token(line, t),
              space = written.length ? written : (Gap){" ", 1};
    if (!i)
        return none;
    if (line->is_tokenized)
        return space;
    if (line->style.by_character)
        return written;
    const Item *left = &placing->items.items[i - 1], *right = left + 1;
    if (left->kind == WORD && right->kind == WORD) {
        bool may_join = t ? !written.length : left->edit == right->edit && gec_is_letter(*left->text);
        return may_join && are_one_word(left->text, right->text) ? none : space;
    }
    bool is_like_source = t && left->kind == kind_of(line->tokens.items[t - 1].text) &&
                          right->kind == kind_of(line->tokens.items[t].text);
    if (is_like_source && !(left->edit && left->kind == CLOSER))
        return written;
    return left->clings_right || right->clings_left ? none : space;
}

static bool add_bytes(Placing *placing, const char *bytes, size_t length, GecError *err)
{
    if (!gec_arena_reserve(placing->arena, &placing->bytes.items, &placing->bytes.capacity,
                           placing->bytes.count + length + 1, 1, err))
        return false;
    memcpy(placing->bytes.items + placing->bytes.count, bytes, length);
    placing->bytes.count += length;
    return true;
}

// The writer's form of a quote or apostrophe in a new word, or NULL if it needs no other.
static const char *written_form(const GecWrittenLine *line, const Item *item, int32_t code_point)
{
    GecTypography habit = line->typography;
    int apostrophes = habit.apostrophes ? habit.apostrophes : habit.quotes;
    int quotes = habit.quotes ? habit.quotes : habit.apostrophes;
    if (line->is_tokenized || line->style.by_character)
        return NULL;
    if (code_point == '\'' && apostrophes > 0)
        return item->clings_right ? "‘" : "’";
    if (code_point == '"' && quotes > 0)
        return item->clings_right ? "“" : "”";
    return code_point == U'’' && habit.apostrophes < 0 ? "'" : NULL;
}

// A word that the edit only moves keeps its bytes.
static bool add_word(Placing *placing, const Item *item, GecError *err)
{
    const GecWrittenLine *line = placing->line;
    for (size_t t = item->edit->first_token; item->kind != QUOTE && t < item->edit->end_token; t++) {
        const GecToken *token = &line->tokens.items[t];
        if (strcmp(token->text, item->text) == 0)
            return add_bytes(placing, line->text + token->start, token->end - token->start, err);
    }
    for (const char *start = item->text, *end = start; *start; start = end) {
        const char *form = written_form(line, item, gec_utf8_next(&end));
        if (!add_bytes(placing, form ? form : start, form ? strlen(form) : (size_t)(end - start), err))
            return false;
    }
    return true;
}

// Trims unchanged spaces from both ends of the edit. The end goes first, so that an inserted or deleted word
// takes the space before it.
static bool finish(Placing *placing, GecEdit *edit, Gap before, Gap after, GecError *err)
{
    const char *text = placing->line->text, *bytes = placing->bytes.count ? placing->bytes.items : "";
    size_t length = placing->bytes.count;
    if (after.length <= edit->end - edit->start &&
        memcmp(text + edit->end - after.length, after.start, after.length) == 0) {
        edit->end -= after.length;
        length -= after.length;
    }
    if (before.length <= GEC_MIN(length, edit->end - edit->start) &&
        memcmp(text + edit->start, before.start, before.length) == 0) {
        edit->start += before.length;
        bytes += before.length;
        length -= before.length;
    }
    return (edit->replacement = gec_arena_strndup(placing->arena, bytes, length, err));
}

// An edit owns the space before each of its tokens, and that before the next token if that one stays.
// *i is the edit's first item, and becomes the one after its last.
static bool place(Placing *placing, GecEdit *edit, bool is_before_unedited_token, size_t *i, GecError *err)
{
    const GecToken *tokens = placing->line->tokens.items;
    size_t first = edit->first_token, end = edit->end_token, first_item = *i;
    edit->start = first ? tokens[first - 1].end : tokens[0].start;
    edit->end = is_before_unedited_token ? tokens[end].start : end ? tokens[end - 1].end : tokens[0].start;
    placing->bytes.count = 0;
    Gap before = {"", 0}, after = before;
    for (; *i < placing->items.count && placing->items.items[*i].edit == edit; ++*i) {
        Gap gap = choose_gap(placing, *i, *i == first_item && first < end ? first : 0);
        before = *i == first_item ? gap : before;
        if (!add_bytes(placing, gap.start, gap.length, err) ||
            !add_word(placing, &placing->items.items[*i], err))
            return false;
    }
    if (is_before_unedited_token) {
        bool is_deletion = *i == first_item;
        after = choose_gap(placing, *i, end);
        if (is_deletion && *i && placing->line->style.by_character && !after.length)
            after = gap_before_token(placing->line, first);
        before = is_deletion ? after : before;
    }
    return add_bytes(placing, after.start, after.length, err) && finish(placing, edit, before, after, err);
}

bool gec_edits_place(GecEdits *edits, const GecWrittenLine *line, GecArena *arena, GecError *err)
{
    Placing placing = {line, .arena = arena};
    if (!edits->count)
        return true;
    if (!gec_arena_reserve(arena, &placing.items.items, &placing.items.capacity, line->tokens.count,
                           sizeof(Item), err) ||
        !list_items(&placing, *edits, err))
        return false;
    decide_clinging(&placing);
    GecEdit *end = edits->items + edits->count;
    size_t i = 0, t = 0;
    for (GecEdit *edit = edits->items; edit < end; t = edit++->end_token) {
        i += edit->first_token - t;
        size_t next_change = edit + 1 < end ? edit[1].first_token : line->tokens.count;
        if (!place(&placing, edit, edit->end_token < next_change, &i, err))
            return false;
    }
    edits->count = 0;
    for (const GecEdit *edit = edits->items; edit < end; edit++)
        if (strlen(edit->replacement) != edit->end - edit->start ||
            memcmp(edit->replacement, line->text + edit->start, edit->end - edit->start) != 0)
            edits->items[edits->count++] = *edit;
    return true;
}
