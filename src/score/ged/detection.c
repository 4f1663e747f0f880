#include "score/ged/detection.h"

#include <string.h>

bool gec_labels_of_table(const GecTable *table, GecWarnings *warnings, GecArena *arena, GecM2 *labels,
                         GecError *err)
{
    *labels = table->labels;
    for (size_t i = 0; i < labels->blocks.count; i++)
        for (size_t k = 0; k < labels->blocks.items[i].edits.count; k++)
            labels->blocks.items[i].edits.items[k].type = "";
    return gec_findings_warn((GecFindings){table->n_odd_labels, table->first_odd_line}, labels->name,
                             "a label other than c and i; as in the official scorer, it counts as c",
                             warnings, arena, err);
}

// MultiGED's files write a quote as \", and the M2 files of the same essays do not.
static bool is_same_word(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += a[0] == '\\' && a[1] == '"';
        b += b[0] == '\\' && b[1] == '"';
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static bool check_words(const GecM2 *hypothesis, const GecM2 *gold, size_t sentence, GecError *err)
{
    const GecM2Block *ours = &hypothesis->blocks.items[sentence], *theirs = &gold->blocks.items[sentence];
    if (ours->source.count != theirs->source.count)
        return gec_fail(
            err, "%s:%zu: the sentence has %zu tokens but that at %s:%zu has %zu; they must pair up",
            hypothesis->name, ours->line, ours->source.count, gold->name, theirs->line, theirs->source.count);
    for (size_t k = 0; k < ours->source.count; k++)
        if (!is_same_word(ours->source.items[k], theirs->source.items[k]))
            return gec_fail(err,
                            "%s:%zu: token %zu of the sentence is '%.200s' but that of %s:%zu is '%.200s'",
                            hypothesis->name, ours->line, k + 1, ours->source.items[k], gold->name,
                            theirs->line, theirs->source.items[k]);
    return true;
}

// For each word, the type of the first edit that covers it, or NULL.
static const char **error_types(const GecM2Block *block, GecArena *arena, GecError *err)
{
    int n_words = (int)block->source.count, annotator = gec_m2_first_annotator(block);
    const char **types = GEC_NEW(arena, const char *, n_words, err);
    for (size_t i = 0; types && n_words && i < block->edits.count; i++) {
        const GecM2Edit *edit = &block->edits.items[i];
        if (edit->annotator != annotator || gec_m2_is_noop(edit) || !gec_m2_span_fits(block, edit))
            continue;
        int start = GEC_MIN(edit->start, n_words - 1);
        for (int word = start; word < GEC_MAX(edit->end, start + 1); word++)
            if (!types[word])
                types[word] = edit->type;
    }
    return types;
}

static bool judge_sentence(const GecM2Block *hypothesis, const GecM2Block *gold, GecArena *arena,
                           GecJudgement *judgement, GecError *err)
{
    const char **marked = error_types(hypothesis, arena, err), **wrong = error_types(gold, arena, err);
    bool ok = marked && wrong;
    judgement->annotator = gec_m2_first_annotator(gold);
    for (int word = 0; ok && !gold->is_unannotated && word < (int)gold->source.count; word++) {
        const char *type = wrong[word] ? wrong[word] : marked[word];
        GecVerdict verdict = !wrong[word] ? GEC_FALSE_ALARM : marked[word] ? GEC_HIT : GEC_MISS;
        if (type)
            ok = gec_judgement_add(
                judgement, (GecJudgedEdit){verdict, word, word + 1, *type ? type : NULL, NULL}, arena, err);
    }
    return ok;
}

bool gec_judge_detection(const GecM2 *hypothesis, const GecM2 *gold, GecArena *arena,
                         GecJudgements *sentences, GecError *err)
{
    size_t count = gold->blocks.count;
    *sentences = (GecJudgements){GEC_NEW(arena, GecJudgement, count, err), count, count};
    bool ok = sentences->items;
    for (size_t i = 0; ok && i < count; i++)
        ok = check_words(hypothesis, gold, i, err) &&
             judge_sentence(&hypothesis->blocks.items[i], &gold->blocks.items[i], arena, &sentences->items[i],
                            err);
    return ok;
}
