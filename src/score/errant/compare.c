#include "score/errant/compare.h"

#include <stdlib.h>
#include <string.h>

// Spans need not fit their sentence, but each word of one costs memory when tokens are matched.
enum { MAX_WORDS_PAST_END = 1000 };

// An edit, reduced to what must agree. Texts that need not agree are empty.
typedef struct {
    int start, end;
    const char *correction, *type;
    const GecM2Edit *edit;
} Key;

typedef GEC_LIST(Key) Keys;

static int compare_keys(const Key *a, const Key *b)
{
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end < b->end ? -1 : 1;
    int order = strcmp(a->correction, b->correction);
    return order ? order : strcmp(a->type, b->type);
}

static int by_key_then_line(const void *left, const void *right)
{
    const Key *a = left, *b = right;
    int order = compare_keys(a, b);
    return order ? order : (a->edit > b->edit) - (a->edit < b->edit);
}

static bool has_several_words(const char *text)
{
    int n_words = 0;
    for (bool was_space = true; *text && n_words < 2;) {
        bool is_space = gec_is_space(gec_utf8_next(&text));
        n_words += was_space && !is_space;
        was_space = is_space;
    }
    return n_words == 2;
}

static bool judges_corrections(GecMatchMode mode)
{
    return mode == GEC_MATCH_CORRECTION || mode == GEC_MATCH_TYPED;
}

static bool is_filtered_out(const GecM2Edit *edit, const GecCompareOptions *options)
{
    if (judges_corrections(options->mode) && strcmp(edit->type, "UNK") == 0)
        return true;
    for (size_t i = 0; i < options->ignored_types.count; i++)
        if (strcmp(edit->type, options->ignored_types.items[i]) == 0)
            return true;
    if (options->sizes == GEC_EDITS_ALL)
        return false;
    bool is_multi = (int64_t)edit->end - edit->start >= 2 || has_several_words(edit->correction);
    return is_multi != (options->sizes == GEC_EDITS_MULTI);
}

static bool push_key(Keys *keys, Key key, GecArena *arena, GecError *err)
{
    Key *slot = GEC_PUSH(arena, keys, err);
    if (slot)
        *slot = key;
    return slot;
}

// An insertion takes the word on its right.
static bool push_token_keys(Keys *keys, const GecM2Block *block, const GecM2Edit *edit, GecArena *arena,
                            GecError *err)
{
    if (edit->start == -1)
        return push_key(keys, (Key){-1, -1, "", "", edit}, arena, err);
    if ((int64_t)edit->end - edit->start > (int64_t)block->source.count + MAX_WORDS_PAST_END)
        return gec_fail(err, "the span %d %d on M2 line %zu lies far outside its sentence", edit->start,
                        edit->end, edit->line);
    int end = edit->end + (edit->start == edit->end && edit->start >= 0);
    for (int word = edit->start; word < end; word++)
        if (!push_key(keys, (Key){word, word + 1, "", "", edit}, arena, err))
            return false;
    return true;
}

static bool sorted_keys(const GecM2Block *block, int annotator, const GecCompareOptions *options,
                        GecArena *arena, Keys *keys, GecError *err)
{
    *keys = (Keys){0};
    for (size_t i = 0; i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (edit->annotator != annotator || is_filtered_out(edit, options))
            continue;
        Key key = {edit->start, edit->end, judges_corrections(options->mode) ? edit->correction : "",
                   options->mode == GEC_MATCH_TYPED ? edit->type : "", edit};
        if (!(options->mode == GEC_MATCH_TOKEN ? push_token_keys(keys, block, edit, arena, err)
                                               : push_key(keys, key, arena, err)))
            return false;
    }
    if (keys->count)
        qsort(keys->items, keys->count, sizeof *keys->items, by_key_then_line);
    return true;
}

// Removes and returns the leading keys that equal the first.
static Keys take_run(Keys *keys)
{
    Keys run = {.items = keys->items, .count = 1};
    while (run.count < keys->count && compare_keys(run.items, &run.items[run.count]) == 0)
        run.count++;
    keys->items += run.count;
    keys->count -= run.count;
    return run;
}

// A key that both sides have is a hit for each of the gold's entries, under the gold's type.
static bool judge(Keys proposed, Keys gold, GecMatchMode mode, GecArena *arena, GecJudgement *judgement,
                  GecError *err)
{
    while (proposed.count || gold.count) {
        int order = !gold.count ? -1 : !proposed.count ? 1 : compare_keys(proposed.items, gold.items);
        Keys run = take_run(order <= 0 ? &proposed : &gold);
        bool is_noop = gec_m2_is_noop(run.items->edit);
        if (order == 0)
            run = take_run(&gold);
        GecVerdict verdict = order == 0 ? GEC_HIT : order < 0 ? GEC_FALSE_ALARM : GEC_MISS;
        for (size_t i = 0; !is_noop && i < run.count; i++) {
            const Key *key = &run.items[i];
            GecJudgedEdit edit = {verdict, key->start, key->end, key->edit->type,
                                  judges_corrections(mode) ? key->correction : NULL};
            if (!gec_judgement_add(judgement, edit, arena, err))
                return false;
        }
    }
    return true;
}

bool gec_compare_edits(const GecM2Block *hypothesis, const GecM2Block *gold, const GecCompareOptions *options,
                       GecArena *scratch, GecArena *arena, GecJudgements *candidates, GecError *err)
{
    GecM2Annotators systems, annotators;
    if (!gec_m2_annotators(hypothesis, scratch, &systems, err) ||
        !gec_m2_annotators(gold, scratch, &annotators, err))
        return false;
    *candidates = (GecJudgements){.count = systems.count * annotators.count};
    if (!(candidates->items = GEC_NEW(arena, GecJudgement, candidates->count, err)))
        return false;
    for (size_t i = 0; i < candidates->count; i++) {
        GecJudgement *judgement = &candidates->items[i];
        judgement->annotator = annotators.items[i % annotators.count];
        Keys proposed, wanted;
        if (!sorted_keys(hypothesis, systems.items[i / annotators.count], options, scratch, &proposed, err) ||
            !sorted_keys(gold, judgement->annotator, options, scratch, &wanted, err) ||
            !judge(proposed, wanted, options->mode, arena, judgement, err))
            return false;
    }
    return true;
}

// ERRANT compares scores after rounding them in decimal.
static double rounded_f_score(GecCounts counts, double beta)
{
    char text[32];
    snprintf(text, sizeof text, "%.4f", gec_f_score(counts, beta));
    return strtod(text, NULL);
}

static bool wins_tie(GecCounts a, GecCounts b)
{
    return a.tp != b.tp ? a.tp > b.tp : a.fp != b.fp ? a.fp < b.fp : a.fn < b.fn;
}

const GecJudgement *gec_compare_choose(GecJudgements candidates, GecCounts so_far, double beta)
{
    const GecJudgement *best = candidates.items;
    double best_f = -1;
    for (size_t i = 0; candidates.count > 1 && i < candidates.count; i++) {
        const GecJudgement *candidate = &candidates.items[i];
        double f = rounded_f_score(gec_counts_add(so_far, candidate->counts), beta);
        if (f > best_f || (f == best_f && wins_tie(candidate->counts, best->counts))) {
            best = candidate;
            best_f = f;
        }
    }
    return best;
}
