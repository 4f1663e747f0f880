#include "score/m2/maxmatch.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>

#include "score/m2/exact.h"
#include "score/m2/linear.h"

static const char *skip_spaces(const char *text)
{
    for (const char *ahead = text; gec_is_space(gec_utf8_next(&ahead));)
        text = ahead;
    return text;
}

// The official scorer compares text, so a correction with other spacing between its words matches nothing.
static bool is_single_spaced(const char *text, GecWords words)
{
    text = skip_spaces(text);
    for (size_t i = 0; i + 1 < words.count; i++) {
        text += strlen(words.items[i]);
        if (*text++ != ' ' || skip_spaces(text) != text)
            return false;
    }
    return true;
}

static bool split_alternatives(GecWantedEdit *wanted, GecArena *arena, GecError *err)
{
    for (const char *rest = wanted->correction; rest;) {
        const char *bars = strstr(rest, "||");
        const char *text = bars ? gec_arena_strndup(arena, rest, bars - rest, err) : rest;
        rest = bars ? bars + 2 : NULL;
        GecWords words;
        if (!text || !gec_words_split(strcmp(text, "-NONE-") == 0 ? "" : text, arena, &words, err))
            return false;
        if (!is_single_spaced(text, words))
            continue;
        GecWords *slot = GEC_PUSH(arena, &wanted->alternatives, err);
        if (!slot)
            return false;
        *slot = words;
    }
    return true;
}

static bool list_wanted(const GecM2Block *gold, int annotator, GecArena *arena, GecWantedEdits *list,
                        GecError *err)
{
    *list = (GecWantedEdits){0};
    for (size_t i = 0; i < gold->edits.count; i++) {
        const GecM2Edit *edit = &gold->edits.items[i];
        if (edit->annotator != annotator || gec_m2_is_noop(edit) || GEC_MIN(edit->start, edit->end) < 0 ||
            (size_t)GEC_MAX(edit->start, edit->end) > gold->source.count)
            continue;
        GecWantedEdit *wanted = GEC_PUSH(arena, list, err);
        if (!wanted)
            return false;
        *wanted = (GecWantedEdit){edit->start, edit->end, .type = edit->type, .correction = edit->correction};
        if (!split_alternatives(wanted, arena, err))
            return false;
    }
    return true;
}

static int32_t next_lower_letter(const char **cursor)
{
    *cursor += **cursor == ' ';
    return u_tolower(gec_utf8_next(cursor));
}

static bool differs_beyond_spaces_and_case(const char *a, const char *b)
{
    while (*a || *b)
        if (next_lower_letter(&a) != next_lower_letter(&b))
            return true;
    return false;
}

static char *join(GecWords words, int start, int end, GecArena *arena, GecError *err)
{
    return gec_words_join((GecWords){words.items + start, end - start}, arena, err);
}

typedef struct {
    GecLattice lattice;
    GecArcs *arcs; // NULL if they are too many
    const GecMaxMatchOptions *options;
    GecArena *scratch, *arena;
} Sentence;

// Gold edits are met in file order, and a proposed edit is a hit for every one that it matches.
static bool judge_edits(const Sentence *sentence, GecRewrites last_first, GecWantedEdits wanted,
                        GecJudgement *judgement, GecError *err)
{
    const GecLattice *lattice = &sentence->lattice;
    bool *is_found = GEC_NEW(sentence->scratch, bool, wanted.count, err), ok = is_found;
    size_t first_open = 0;
    int64_t n_proposed = 0;
    for (size_t k = last_first.count; ok && k-- > 0;) {
        GecRewrite rewrite = last_first.items[k];
        const GecVertex *from = &lattice->vertices[rewrite.from], *to = &lattice->vertices[rewrite.to];
        const char *original = join(lattice->source, from->i, to->i, sentence->scratch, err);
        const char *correction = join(lattice->hypothesis, from->j, to->j, sentence->arena, err);
        if (!original || !correction)
            return false;
        if (sentence->options->ignore_whitespace_casing &&
            !differs_beyond_spaces_and_case(original, correction))
            continue;
        n_proposed++;
        GecJudgedEdit edit = {GEC_FALSE_ALARM, from->i, to->i, NULL, correction};
        for (size_t w = first_open; ok && w < wanted.count; w++) {
            if (!gec_rewrite_matches(lattice, rewrite, &wanted.items[w]))
                continue;
            is_found[w] = true;
            first_open = w + 1;
            edit.verdict = GEC_HIT;
            edit.type = wanted.items[w].type;
            ok = gec_judgement_add(judgement, edit, sentence->arena, err);
        }
        if (edit.verdict == GEC_FALSE_ALARM)
            ok = gec_judgement_add(judgement, edit, sentence->arena, err);
    }
    for (size_t w = 0; ok && w < wanted.count; w++) {
        const GecWantedEdit *edit = &wanted.items[w];
        GecJudgedEdit miss = {GEC_MISS, edit->start, edit->end, edit->type, edit->correction};
        ok = is_found[w] || gec_judgement_add(judgement, miss, sentence->arena, err);
    }
    judgement->counts.fp = n_proposed - judgement->counts.tp; // a repeated gold edit adds no proposal
    return ok;
}

static bool judge_for_annotator(const Sentence *sentence, const GecM2Block *gold, GecJudgement *judgement,
                                GecError *err)
{
    GecWantedEdits wanted;
    GecRewrites edits;
    if (!list_wanted(gold, judgement->annotator, sentence->scratch, &wanted, err))
        return false;
    judgement->is_approximate = !sentence->arcs;
    bool ok = sentence->arcs
                  ? gec_exact_best_edits(sentence->arcs, wanted, sentence->scratch, &edits, err)
                  : gec_linear_best_edits(&sentence->lattice, sentence->options->max_unchanged_words, wanted,
                                          sentence->scratch, &edits, err);
    return ok && judge_edits(sentence, edits, wanted, judgement, err);
}

static int ascending(const void *left, const void *right)
{
    int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

bool gec_maxmatch(GecWords hypothesis, const GecM2Block *gold, const GecMaxMatchOptions *options,
                  GecArena *scratch, GecArena *arena, GecJudgements *candidates, GecError *err)
{
    Sentence sentence = {.options = options, .scratch = scratch, .arena = arena};
    GecM2Annotators annotators;
    if (!gec_m2_annotators(gold, scratch, &annotators, err) ||
        !gec_lattice_build(gold->source, hypothesis, scratch, &sentence.lattice, err) ||
        !gec_arcs_build(&sentence.lattice, options->max_unchanged_words, scratch, &sentence.arcs, err))
        return false;
    qsort(annotators.items, annotators.count, sizeof *annotators.items, ascending);

    *candidates = (GecJudgements){.count = annotators.count};
    if (!(candidates->items = GEC_NEW(arena, GecJudgement, annotators.count, err)))
        return false;
    for (size_t i = 0; i < annotators.count; i++) {
        candidates->items[i].annotator = annotators.items[i];
        if (!judge_for_annotator(&sentence, gold, &candidates->items[i], err))
            return false;
    }
    return true;
}

const GecJudgement *gec_maxmatch_choose(GecJudgements candidates, GecCounts so_far, double beta)
{
    const GecJudgement *best = NULL;
    double best_f = -1, best_divisor = 0;
    for (size_t i = 0; i < candidates.count; i++) {
        const GecJudgement *candidate = &candidates.items[i];
        GecCounts total = gec_counts_add(so_far, candidate->counts);
        double divisor = beta * beta * (double)(total.tp + total.fn) + (double)(total.tp + total.fp);
        double f = divisor != 0 ? (1 + beta * beta) * (double)total.tp / divisor : 1;
        int64_t more_hits = best ? candidate->counts.tp - best->counts.tp : 0;
        if (f > best_f || (f == best_f && (more_hits > 0 || (more_hits == 0 && divisor < best_divisor)))) {
            best = candidate;
            best_f = f;
            best_divisor = divisor;
        }
    }
    return best;
}
