// ERRANT's row in the table of metrics. An M2 file's edits are compared as they stand.
#include <string.h>

#include "score/evaluate.h"
#include "score/gold.h"

static bool is_same_sentence(GecWords a, GecWords b)
{
    bool is_same = a.count == b.count;
    for (size_t i = 0; is_same && i < a.count; i++)
        is_same = strcmp(a.items[i], b.items[i]) == 0;
    return is_same;
}

static bool judge_edits(const GecEvaluationJob *job, GecError *err)
{
    const GecM2 *gold = &job->set->gold;
    size_t count = gold->blocks.count;
    GecM2 hypothesis;
    GecJudgement *chosen = GEC_NEW(job->arena, GecJudgement, count, err);
    if (!chosen || !gec_evaluation_read_edits(job, &hypothesis, err))
        return false;
    GecCounts total = {0};
    GecFindings other_sources = {0};
    for (size_t i = 0; i < count; i++) {
        const GecM2Block *ours = &hypothesis.blocks.items[i], *theirs = &gold->blocks.items[i];
        if (!is_same_sentence(ours->source, theirs->source))
            gec_findings_note(&other_sources, ours->line);
        GecJudgements candidates;
        gec_arena_reset(job->scratch);
        if (!gec_compare_edits(ours, theirs, &job->options->compare, job->scratch, job->arena, &candidates,
                               err))
            return gec_fail_within(err, "%s:%zu against %s:%zu", hypothesis.name, ours->line, gold->name,
                                   theirs->line);
        if (!theirs->is_unannotated)
            chosen[i] = *gec_compare_choose(candidates, total, job->options->beta);
        total = gec_counts_add(total, chosen[i].counts);
    }
    job->result->sentences = (GecJudgements){chosen, count, count};
    return gec_findings_warn(other_sources, hypothesis.name,
                             "the source differs from the gold's, so the files look misaligned",
                             job->warnings, job->arena, err);
}

static bool evaluate(const GecEvaluationJob *job, GecError *err)
{
    return gec_input_is_m2(&job->input) ? judge_edits(job, err) : gec_evaluation_judge_text(job, err);
}

static bool judge(const GecSentenceJob *job, GecJudgements *candidates, GecError *err)
{
    GecM2Block proposed = {.source = job->gold->source};
    return gec_block_add_correction(&proposed, 0, job->hypothesis, job->annotator, job->scratch, job->arena,
                                    err) &&
           gec_compare_edits(&proposed, job->gold, &job->options->compare, job->scratch, job->arena,
                             candidates, err);
}

const GecMetric gec_metric_errant = {
    .label = "ERRANT",
    .title = "ERRANT span-based correction",
    .extracts_edits = true,
    .evaluate = evaluate,
    .judge = judge,
    .choose = gec_compare_choose,
};
