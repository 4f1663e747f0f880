#include "proofread/line_results.h"

#include <math.h>
#include <string.h>

// A passage's other hypothesis, as far as it lies on one line.
typedef struct {
    size_t start, end; // of the passage, in the source
    GecEdits edits;
    double loss;
} Alternative;

typedef struct GecLineNotes {
    double score_sum;
    int n_passages;
    GEC_LIST(Alternative) alternatives; // the best few, best first
} Notes;

bool gec_line_results_begin(GecLineResults *all, GecLineBatch lines, int n_best, GecArena *arena,
                            GecError *err)
{
    *all = (GecLineResults){lines, .n_best = GEC_MAX(n_best, 1), .arena = arena};
    if (!(all->starts = GEC_NEW(arena, size_t, lines.count + 1, err)) ||
        !(all->results = GEC_NEW(arena, GecLineResult, lines.count, err)) ||
        !(all->notes = GEC_NEW(arena, Notes, lines.count, err)))
        return false;
    for (size_t i = 0; i < lines.count; i++)
        all->starts[i + 1] = all->starts[i] + lines.items[i].length + strlen(lines.items[i].ending);
    char *source = GEC_NEW(arena, char, all->starts[lines.count] + 1, err);
    for (size_t i = 0; source && i < lines.count; i++)
        stpcpy(mempcpy(source + all->starts[i], lines.items[i].text, lines.items[i].length),
               lines.items[i].ending);
    return (all->source = source);
}

size_t gec_line_results_find(const GecLineResults *all, size_t offset)
{
    size_t low = 0, high = all->lines.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (all->starts[middle + 1] <= offset && *all->lines.items[middle].ending)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t start_of(const GecPassage *passage)
{
    return passage->spans.items->start;
}

static size_t end_of(const GecPassage *passage)
{
    return passage->spans.items[passage->spans.count - 1].end;
}

void gec_line_results_note(GecLineResults *all, const GecPassage *passage, const GecLineResult *result)
{
    size_t first = GEC_MIN(gec_line_results_find(all, start_of(passage)), all->lines.count - 1);
    all->results[first].was_split |= result->was_split;
    all->results[first].was_abandoned |= result->was_abandoned;
    all->results[first].n_foreign += result->n_foreign;
    for (size_t i = first; i < all->lines.count && all->starts[i] < end_of(passage); i++) {
        all->notes[i].score_sum += result->items->score;
        all->notes[i].n_passages++;
    }
}

// Takes the edits of one line from the front of those given.
static GecEdits take_edits(const GecLineResults *all, size_t line, GecEdits *edits)
{
    GecEdits own = {.items = edits->items};
    while (own.count < edits->count &&
           own.items[own.count].start <= all->starts[line] + all->lines.items[line].length)
        own.count++;
    *edits = (GecEdits){.items = own.count ? edits->items + own.count : edits->items,
                        .count = edits->count - own.count};
    return own;
}

bool gec_line_results_offer(GecLineResults *all, const GecPassage *passage, GecEdits edits, double loss,
                            GecError *err)
{
    for (size_t i = gec_line_results_find(all, start_of(passage));
         i < all->lines.count && all->starts[i] < end_of(passage); i++) {
        Notes *notes = &all->notes[i];
        const Alternative *room = GEC_PUSH(all->arena, &notes->alternatives, err);
        if (!room)
            return false;
        Alternative *items = notes->alternatives.items;
        size_t at = notes->alternatives.count - 1;
        for (; at && items[at - 1].loss > loss; at--)
            items[at] = items[at - 1];
        items[at] = (Alternative){start_of(passage), end_of(passage), take_edits(all, i, &edits), loss};
        notes->alternatives.count = GEC_MIN(notes->alternatives.count, (size_t)all->n_best - 1);
    }
    return true;
}

static bool add_edits(const GecLineResults *all, size_t line, GecEdits edits, size_t low, size_t high,
                      GecEdits *own, GecError *err)
{
    for (size_t i = 0; i < edits.count; i++) {
        GecEdit edit = edits.items[i], *slot;
        if (edit.start < low || edit.end >= high ||
            (own->count && edit.start - all->starts[line] < own->items[own->count - 1].end))
            continue;
        if (!(slot = GEC_PUSH(all->arena, own, err)))
            return false;
        edit.start -= all->starts[line];
        edit.end -= all->starts[line];
        *slot = edit;
    }
    return true;
}

// `other` is NULL for the best one.
static bool add_hypothesis(GecLineResults *all, size_t line, GecEdits best, const Alternative *other,
                           GecError *err)
{
    const Notes *notes = &all->notes[line];
    GecLineResult *result = &all->results[line];
    GecEditedLine *edited = &result->items[result->count];
    *edited = (GecEditedLine){.score = notes->n_passages ? (notes->score_sum - (other ? other->loss : 0)) /
                                                               notes->n_passages
                                                         : NAN};
    if (!add_edits(all, line, best, 0, other ? other->start : SIZE_MAX, &edited->edits, err) ||
        (other && !(add_edits(all, line, other->edits, 0, SIZE_MAX, &edited->edits, err) &&
                    add_edits(all, line, best, other->end + 1, SIZE_MAX, &edited->edits, err))) ||
        !(edited->text = gec_edits_apply(edited->edits, all->lines.items[line].text, all->arena, err)))
        return false;
    const GecEditedLine *same = result->items;
    while (strcmp(same->text, edited->text) != 0)
        same++;
    result->count += same == edited;
    return true;
}

static bool add_tokens(GecTextStyle style, const char *start, size_t length, GecArena *arena, GecTokens *all,
                       GecError *err)
{
    const char *text = gec_arena_strndup(arena, start, length, err);
    GecTokens own;
    if (!text || !gec_tokenize(style, text, arena, &own, err) ||
        !gec_arena_reserve(arena, &all->items, &all->capacity, all->count + own.count + 1, sizeof *own.items,
                           err))
        return false;
    memcpy(all->items + all->count, own.items, own.count * sizeof *own.items);
    all->count += own.count;
    return true;
}

// A token may hold markup beside an edited word, so the line is cut at each edit first.
static bool tokenize(GecTextStyle style, const char *line, GecArena *arena, GecEditedLine *edited,
                     GecError *err)
{
    size_t done = 0;
    for (GecEdit *edit = edited->edits.items; edit < edited->edits.items + edited->edits.count;
         done = edit++->end) {
        if (!add_tokens(style, line + done, edit->start - done, arena, &edited->tokens, err))
            return false;
        edit->first_token = edited->tokens.count;
        if (!add_tokens(style, line + edit->start, edit->end - edit->start, arena, &edited->tokens, err) ||
            !(edit->new_words = gec_tokenized(style, edit->replacement, arena, err)))
            return false;
        edit->end_token = edited->tokens.count;
    }
    return add_tokens(style, line + done, strlen(line + done), arena, &edited->tokens, err);
}

GecLineResult *gec_line_results_finish(GecLineResults *all, size_t count, GecEdits edits,
                                       const GecTextStyle *style, GecError *err)
{
    for (size_t line = 0; line < count; line++) {
        const Notes *notes = &all->notes[line];
        GecLineResult *result = &all->results[line];
        GecEdits own = take_edits(all, line, &edits);
        bool ok = (result->items = GEC_NEW(all->arena, GecEditedLine, 1 + notes->alternatives.count, err)) &&
                  add_hypothesis(all, line, own, NULL, err);
        for (size_t i = 0; ok && i < notes->alternatives.count; i++)
            ok = add_hypothesis(all, line, own, &notes->alternatives.items[i], err);
        if (!ok || (style && !tokenize(*style, all->lines.items[line].text, all->arena, result->items, err)))
            return NULL;
    }
    return all->results;
}
