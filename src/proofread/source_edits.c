#include "proofread/source_edits.h"

#include <stdlib.h>
#include <string.h>

#include "text/characters.h"

// The passage's bytes [start, end) give way to the `length` bytes of `text`.
typedef struct {
    size_t start, end;
    const char *text;
    size_t length;
} Change;

typedef struct {
    GecMarkup markup;
    const GecPassage *passage;
    size_t low, high; // what a change may reach into, between its neighbours
    GecArena *arena;
    GecEdits *placed;
    GecError *err;
    bool has_failed;
} Mapping;

// An insertion beside markup goes outside it: a comma after a link, and an article before one.
static bool find_insertion(const GecPassage *passage, size_t at, size_t *place)
{
    const GecProseSpan *next = gec_passage_span_at(passage, at),
                       *last = at ? gec_passage_span_at(passage, at - 1) : NULL;
    if (next && next == last) {
        *place = next->start + (at - next->at);
        return next->kind == GEC_SPAN_TEXT;
    }
    bool may_precede = next && next->kind != GEC_SPAN_OPAQUE,
         may_follow = last && (last->kind == GEC_SPAN_TEXT || last->kind == GEC_SPAN_FIXED);
    if (may_precede && !(may_follow && gec_is_letter_or_digit(gec_first_character(passage->text.items + at))))
        *place = next->start;
    else if (may_follow)
        *place = last->end;
    return may_precede || may_follow;
}

static bool find_place(const GecPassage *passage, Change change, size_t *start)
{
    if (change.start == change.end)
        return find_insertion(passage, change.start, start);
    const GecProseSpan *span = gec_passage_span_at(passage, change.start);
    *start = span->start + (change.start - span->at);
    return span->kind == GEC_SPAN_TEXT && change.end <= span->at + span->length;
}

static bool fits(const GecPassage *passage, Change change)
{
    return (change.start == change.end && !change.length) || find_place(passage, change, &(size_t){0});
}

// Returns whether the change could be written.
static bool add(Mapping *mapping, GecEdit edit, Change change)
{
    const GecPassage *passage = mapping->passage;
    if (change.start == change.end && !change.length)
        return true;
    if (!find_place(passage, change, &edit.start))
        return false;
    edit.end = edit.start + (change.end - change.start);
    const char *text = gec_arena_strndup(mapping->arena, change.text, change.length, mapping->err);
    char before = change.start ? passage->text.items[change.start - 1] : '\0';
    GecEdit *slot = NULL;
    mapping->has_failed |= !text ||
                           !gec_markup_escape(mapping->markup, passage, before, text, mapping->arena,
                                              &edit.replacement, mapping->err) ||
                           !(edit.type = gec_arena_printf(mapping->arena, mapping->err, "%s", edit.type)) ||
                           !(slot = GEC_PUSH(mapping->arena, mapping->placed, mapping->err));
    if (slot)
        *slot = (GecEdit){.new_words = text,
                          .type = edit.type,
                          .confidence = edit.confidence,
                          .start = edit.start,
                          .end = edit.end,
                          .replacement = edit.replacement};
    mapping->low = change.end;
    return slot && edit.replacement;
}

static bool is_in_word(char byte)
{
    return (byte & 0x80) || gec_is_letter_or_digit(byte);
}

// Whether a cut there would part a character, or a word.
static bool parts_at(const char *text, size_t length, size_t at, bool by_words)
{
    return at && at < length &&
           ((text[at] & 0xC0) == 0x80 || (by_words && is_in_word(text[at - 1]) && is_in_word(text[at])));
}

// Without the ends that stay, by whole words or else by whole characters.
static Change trimmed(const char *text, Change change, bool by_words)
{
    const char *old = text + change.start, *new = change.text;
    size_t n_old = change.end - change.start, n_new = change.length, n_first = 0, n_last = 0;
    while (n_first < GEC_MIN(n_old, n_new) && old[n_first] == new[n_first])
        n_first++;
    while (parts_at(old, n_old, n_first, by_words) || parts_at(new, n_new, n_first, by_words))
        n_first--;
    while (n_first + n_last < GEC_MIN(n_old, n_new) && old[n_old - 1 - n_last] == new[n_new - 1 - n_last])
        n_last++;
    while (parts_at(old, n_old, n_old - n_last, by_words) || parts_at(new, n_new, n_new - n_last, by_words))
        n_last--;
    return (Change){change.start + n_first, change.end - n_last, new + n_first, n_new - n_first - n_last};
}

// The change takes in a word on each side, and the break goes to whichever new space disturbs least.
static bool add_around_break(Mapping *mapping, GecEdit edit, Change change, size_t at)
{
    const char *text = mapping->passage->text.items;
    size_t start = change.start, end = change.end;
    for (start -= start > mapping->low; start > mapping->low && text[start - 1] != ' ';)
        start--;
    for (end += end < mapping->high; end < mapping->high && text[end] != ' ';)
        end++;
    const char *new = gec_arena_printf(mapping->arena, mapping->err, "%.*s%.*s%.*s",
                                       (int)(change.start - start), text + start, (int)change.length,
                                       change.text, (int)(end - change.end), text + change.end);
    if ((mapping->has_failed |= !new))
        return false;
    Change best[2];
    size_t least = SIZE_MAX;
    for (const char *space = new; (space = strchr(space, ' ')); space++) {
        Change left = trimmed(text, (Change){start, at, new, space - new}, true),
               right = trimmed(text, (Change){at + 1, end, space + 1, strlen(space + 1)}, true);
        size_t size = left.end - left.start + left.length + right.end - right.start + right.length;
        if (space > new &&space[1] && size < least && fits(mapping->passage, left) &&
            fits(mapping->passage, right)) {
            least = size;
            best[0] = left;
            best[1] = right;
        }
    }
    size_t n_before = mapping->placed->count;
    if (least == SIZE_MAX || !add(mapping, edit, best[0]) || !add(mapping, edit, best[1]))
        return false;
    mapping->placed->items[mapping->placed->count - 1].continues = mapping->placed->count - n_before > 1;
    return true;
}

static bool add_across_markup(Mapping *mapping, GecEdit edit)
{
    const GecPassage *passage = mapping->passage;
    const char *text = passage->text.items;
    Change change = {edit.start, edit.end, edit.replacement, strlen(edit.replacement)};
    // A deleted word takes the space before it, and may as well take the one after.
    Change shifted = {edit.start + 1, edit.end + 1, "", 0};
    if (!change.length && text[edit.start] == ' ' && text[edit.end] == ' ' && fits(passage, shifted))
        return add(mapping, edit, shifted);
    for (const GecProseSpan *span = gec_passage_span_at(passage, edit.start); span && span->at < edit.end;
         span = gec_passage_span_at(passage, span->at + span->length))
        if (span->kind == GEC_SPAN_SPACE)
            return add_around_break(mapping, edit, change, span->at);
    Change by_words = trimmed(text, change, true);
    return add(mapping, edit, fits(passage, by_words) ? by_words : trimmed(text, change, false));
}

static Change change_of(const GecEdit *edit)
{
    return (Change){edit->start, edit->end, edit->replacement, strlen(edit->replacement)};
}

static bool add_group(Mapping *mapping, GecEdits group)
{
    bool do_all_fit = true;
    for (size_t i = 0; i < group.count; i++)
        do_all_fit &= fits(mapping->passage, change_of(&group.items[i]));
    for (size_t i = 0; do_all_fit && i < group.count; i++)
        if (!add(mapping, group.items[i], change_of(&group.items[i])))
            return false;
    if (do_all_fit)
        return true;
    GecEdit joined = *group.items;
    for (const GecEdit *edit = group.items + 1; joined.replacement && edit < group.items + group.count;
         joined.end = edit++->end)
        joined.replacement = gec_arena_printf(mapping->arena, mapping->err, "%s%.*s%s", joined.replacement,
                                              (int)(edit->start - joined.end),
                                              mapping->passage->text.items + joined.end, edit->replacement);
    return !(mapping->has_failed |= !joined.replacement) && add_across_markup(mapping, joined);
}

bool gec_edits_to_source(GecMarkup markup, const GecPassage *passage, GecEdits edits, size_t *n_groups,
                         GecArena *arena, GecEdits *placed, GecError *err)
{
    Mapping mapping = {markup, passage, .arena = arena, .placed = placed, .err = err};
    for (size_t first = 0, end; first < edits.count && !mapping.has_failed; first = end) {
        size_t n_before = placed->count;
        end = gec_edits_end_of_group(edits, first);
        mapping.high = end < edits.count ? edits.items[end].start : passage->text.count;
        if (mapping.low > edits.items[first].start ||
            !add_group(&mapping, (GecEdits){edits.items + first, end - first, 0}))
            placed->count = n_before;
        for (size_t i = n_before; i < placed->count; i++) {
            placed->items[i].first_token = *n_groups;
            placed->items[i].end_token = i; // orders insertions at one place
        }
        *n_groups += placed->count > n_before;
    }
    return !mapping.has_failed;
}

static int by_place(const void *left, const void *right)
{
    const GecEdit *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    return (a->end_token > b->end_token) - (a->end_token < b->end_token);
}

void gec_edits_sort(GecEdits edits)
{
    if (edits.count)
        qsort(edits.items, edits.count, sizeof *edits.items, by_place);
}
