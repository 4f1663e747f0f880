#include "score/evaluate.h"

#include <string.h>

#include "data/segments.h"
#include "score/detection.h"
#include "score/gold.h"

typedef struct {
    const GecTestSet *set;
    const GecEvaluationOptions *options;
    GecInput input;
    GecWarnings *warnings;
    GecArena *arena, *scratch;
    GecEvaluation *result;
} Job;

// The gold counts Chinese words, and the text has hardly any spaces, or has one after every character.
static bool is_unsegmented(const GecTestSet *set, GecLines lines)
{
    if (set->language != GEC_LANGUAGE_NEUTRAL ||
        gec_language_of_text(&set->gold, true) != GEC_LANGUAGE_CHARACTERS)
        return false;
    size_t n_gold_words = 0, n_words = 0, n_characters = 0;
    for (size_t i = 0; i < lines.count; i++) {
        n_gold_words += set->gold.blocks.items[i].source.count;
        bool follows_space = true;
        for (const char *cursor = lines.items[i]; *cursor;) {
            bool is_space = gec_is_space(gec_utf8_next(&cursor));
            n_characters += !is_space;
            n_words += follows_space && !is_space;
            follows_space = is_space;
        }
    }
    return n_characters && (3 * n_words <= n_gold_words ||
                            (n_words == n_characters && !gec_gold_is_in_characters(&set->gold)));
}

static bool segment(const Job *job, GecLines lines, GecError *err)
{
    for (size_t i = 0; i < lines.count; i++) {
        gec_arena_reset(job->scratch);
        const char *source = gec_words_join(job->set->gold.blocks.items[i].source, job->scratch, err);
        if (!source || !(lines.items[i] = gec_segment_like(source, lines.items[i], job->arena, err)))
            return false;
    }
    return gec_warn(job->warnings, job->arena, err,
                    "%s is not cut into words, so it was given its sources' word boundaries; a segmenter may "
                    "give another figure",
                    job->input.name);
}

static bool read_text(const Job *job, GecLines *lines, GecError *err)
{
    const GecTestSet *set = job->set;
    if (!gec_input_sentences(&job->input, &set->gold, job->arena, lines, err) ||
        (is_unsegmented(set, *lines) && !segment(job, *lines, err)))
        return false;
    GecWords *hypotheses = job->result->hypotheses = GEC_NEW(job->arena, GecWords, lines->count, err);
    bool ok = hypotheses;
    for (size_t i = 0; ok && i < lines->count; i++)
        ok = gec_language_split(set->language, lines->items[i], job->arena, &hypotheses[i], err);
    return ok &&
           gec_check_hypotheses(&set->gold, hypotheses, job->input.name, job->warnings, job->arena, err);
}

static bool check_pairing(const GecM2 *hypothesis, const GecM2 *gold, GecError *err)
{
    if (hypothesis->blocks.count == gold->blocks.count)
        return true;
    return gec_fail(err, "%s has %zu sentence%s but %s has %zu; they must pair up", hypothesis->name,
                    hypothesis->blocks.count, hypothesis->blocks.count == 1 ? "" : "s", gold->name,
                    gold->blocks.count);
}

static bool read_edits(const Job *job, GecM2 *m2, GecError *err)
{
    return gec_m2_parse(job->input.lines, job->input.name, job->arena, m2, err) &&
           check_pairing(m2, &job->set->gold, err) && gec_check_edits(m2, job->warnings, job->arena, err) &&
           (job->set->language != GEC_LANGUAGE_CHARACTERS || gec_gold_in_characters(m2, job->arena, m2, err));
}

static bool score_gleu(const Job *job, GecError *err)
{
    const GecTestSet *set = job->set;
    GecGleuInput input = {.source = set->source,
                          .references = set->references,
                          .n_references = set->n_references,
                          .by_characters = set->language == GEC_LANGUAGE_CHARACTERS};
    if (!read_text(job, &input.hypothesis, err) || !gec_gleu(&input, job->arena, &job->result->gleu, err))
        return false;
    job->result->score = job->result->gleu.mean;
    job->result->statistics = job->result->gleu.statistics;
    return true;
}

static bool judge_text(const Job *job, GecError *err)
{
    GecEvaluation *result = job->result;
    GecScorerOptions options = {.metric =
                                    job->set->metric == GEC_SCORE_M2 ? GEC_METRIC_M2 : GEC_METRIC_ERRANT,
                                .language = job->set->language,
                                .compare = job->options->compare,
                                .maxmatch = &job->options->maxmatch};
    GecLines lines;
    if (!read_text(job, &lines, err) || !(result->scorer = gec_scorer_open(&job->set->gold, &options, err)))
        return false;
    if (!gec_scorer_judge(result->scorer, (const char *const *)lines.items, lines.count, job->options->beta,
                          job->arena, &result->sentences, err))
        return gec_fail_within(err, "%s", result->name);

    GecFindings approximate = {0};
    for (size_t i = 0; i < lines.count; i++)
        if (result->sentences.items[i].is_approximate)
            gec_findings_note(&approximate, i + 1);
    return gec_findings_warn(approximate, result->name,
                             "the line is too far from its source for the official search, which would take "
                             "hours; it is scored by a quicker one that may settle ties otherwise",
                             job->warnings, job->arena, err);
}

static bool is_same_sentence(GecWords a, GecWords b)
{
    bool is_same = a.count == b.count;
    for (size_t i = 0; is_same && i < a.count; i++)
        is_same = strcmp(a.items[i], b.items[i]) == 0;
    return is_same;
}

static bool judge_edits(const Job *job, GecError *err)
{
    const GecM2 *gold = &job->set->gold;
    size_t count = gold->blocks.count;
    GecM2 hypothesis;
    GecJudgement *chosen = GEC_NEW(job->arena, GecJudgement, count, err);
    if (!chosen || !read_edits(job, &hypothesis, err))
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

// Corrected text marks the words that its edits touch.
static bool marks_of_text(const Job *job, GecM2 *marks, GecError *err)
{
    const GecM2 *gold = &job->set->gold;
    GecLines lines;
    if (!read_text(job, &lines, err))
        return false;
    GecM2Block *blocks = GEC_NEW(job->arena, GecM2Block, lines.count, err);
    GecAnnotator *annotator = blocks ? gec_annotator_open(job->set->language, err) : NULL;
    *marks = (GecM2){job->input.name, {blocks, lines.count, lines.count}};
    bool ok = annotator;
    for (size_t i = 0; ok && i < lines.count; i++) {
        blocks[i] = (GecM2Block){.source = gold->blocks.items[i].source, .line = i + 1};
        gec_arena_reset(job->scratch);
        ok = gec_block_add_correction(&blocks[i], 0, job->result->hypotheses[i], annotator, job->scratch,
                                      job->arena, err) ||
             gec_fail_within(err, "%s:%zu", marks->name, i + 1);
    }
    gec_annotator_close(annotator);
    return ok;
}

static bool judge_marks(const Job *job, GecError *err)
{
    GecTableOptions options = {GEC_FORMAT_UNKNOWN, .may_be_text = true, .takes_any_label = true};
    GecTable table;
    GecM2 marks;
    bool ok;
    if (gec_input_is_m2(&job->input))
        ok = read_edits(job, &marks, err);
    else if (!gec_table_read(&job->input, options, job->arena, &table, err))
        return false;
    else if (table.format == GEC_FORMAT_LABELS)
        ok = gec_labels_of_table(&table, job->warnings, job->arena, &marks, err) &&
             check_pairing(&marks, &job->set->gold, err);
    else
        ok = marks_of_text(job, &marks, err);
    return ok && gec_judge_detection(&marks, &job->set->gold, job->arena, &job->result->sentences, err);
}

static bool sum_up(const Job *job, GecError *err)
{
    GecEvaluation *result = job->result;
    result->score = gec_f_score(gec_judgements_total(result->sentences), job->options->beta);
    return gec_judgements_statistics(result->sentences, job->options->beta, job->arena, &result->statistics,
                                     err);
}

static bool run_metric(const Job *job, GecError *err)
{
    switch (job->set->metric) {
    case GEC_SCORE_GLEU:
        return score_gleu(job, err);
    case GEC_SCORE_GED:
        return judge_marks(job, err) && sum_up(job, err);
    case GEC_SCORE_ERRANT:
        return (gec_input_is_m2(&job->input) ? judge_edits(job, err) : judge_text(job, err)) &&
               sum_up(job, err);
    default:
        return judge_text(job, err) && sum_up(job, err);
    }
}

bool gec_evaluate(const GecTestSet *set, const char *path, const GecEvaluationOptions *options,
                  GecWarnings *warnings, GecArena *arena, GecEvaluation *evaluation, GecError *err)
{
    *evaluation = (GecEvaluation){.name = gec_input_name(path)};
    Job job = {set, options, .warnings = warnings, arena, gec_arena_new(err), evaluation};
    bool ok =
        job.scratch && gec_input_read(path, set->encoding, arena, &job.input, err) && run_metric(&job, err);
    gec_arena_free(job.scratch);
    return ok;
}

void gec_evaluation_close(GecEvaluation *evaluation)
{
    gec_scorer_close(evaluation->scorer);
    evaluation->scorer = NULL;
}
