#include "score/evaluate.h"

#include <string.h>

#include "score/gold.h"
#include "text/chinese_words.h"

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

static bool segment(const GecEvaluationJob *job, GecLines lines, GecError *err)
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

bool gec_evaluation_read_text(const GecEvaluationJob *job, GecLines *lines, GecError *err)
{
    const GecTestSet *set = job->set;
    GecTableOptions table = {.columns = job->options->columns, .holds_output = true};
    if (!gec_input_sentences(&job->input, &set->gold, table, job->arena, lines, err) ||
        !gec_check_residue(&set->gold, *lines, job->input.name, job->warnings, job->arena, err) ||
        (is_unsegmented(set, *lines) && !segment(job, *lines, err)))
        return false;
    GecWords *hypotheses = job->result->hypotheses = GEC_NEW(job->arena, GecWords, lines->count, err);
    bool ok = hypotheses;
    for (size_t i = 0; ok && i < lines->count; i++)
        ok = gec_language_split(set->language, lines->items[i], job->arena, &hypotheses[i], err);
    return ok &&
           gec_check_hypotheses(&set->gold, hypotheses, job->input.name, job->warnings, job->arena, err);
}

bool gec_check_pairing(const GecM2 *hypothesis, const GecM2 *gold, GecError *err)
{
    if (hypothesis->blocks.count == gold->blocks.count)
        return true;
    return gec_fail(err, "%s has %zu sentence%s but %s has %zu; they must pair up", hypothesis->name,
                    hypothesis->blocks.count, hypothesis->blocks.count == 1 ? "" : "s", gold->name,
                    gold->blocks.count);
}

bool gec_evaluation_read_edits(const GecEvaluationJob *job, GecM2 *m2, GecError *err)
{
    return gec_m2_parse(job->input.lines, job->input.name, job->arena, m2, err) &&
           gec_check_pairing(m2, &job->set->gold, err) &&
           gec_check_edits(m2, job->warnings, job->arena, err) &&
           (job->set->language != GEC_LANGUAGE_CHARACTERS || gec_gold_in_characters(m2, job->arena, m2, err));
}

bool gec_evaluation_judge_text(const GecEvaluationJob *job, GecError *err)
{
    GecEvaluation *result = job->result;
    GecScorerOptions options = {.metric = job->set->metric,
                                .language = job->set->language,
                                .compare = job->options->compare,
                                .maxmatch = &job->options->maxmatch};
    GecLines lines;
    if (!gec_evaluation_read_text(job, &lines, err) ||
        !(result->scorer = gec_scorer_open(&job->set->gold, &options, err)))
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

static bool sum_up(const GecEvaluationJob *job, GecError *err)
{
    GecEvaluation *result = job->result;
    result->score = gec_f_score(gec_judgements_total(result->sentences), job->options->beta);
    return gec_judgements_statistics(result->sentences, job->options->beta, job->arena, &result->statistics,
                                     err);
}

bool gec_evaluate(const GecTestSet *set, const char *path, const GecEvaluationOptions *options,
                  GecWarnings *warnings, GecArena *arena, GecEvaluation *evaluation, GecError *err)
{
    *evaluation = (GecEvaluation){.name = gec_input_name(path)};
    GecEvaluationJob job = {set, options, .warnings = warnings, arena, gec_arena_new(err), evaluation};
    bool ok = job.scratch && gec_input_read(path, set->encoding, arena, &job.input, err) &&
              set->metric->evaluate(&job, err) && (set->metric->uses_references || sum_up(&job, err));
    gec_arena_free(job.scratch);
    return ok;
}

void gec_evaluation_close(GecEvaluation *evaluation)
{
    gec_scorer_close(evaluation->scorer);
    evaluation->scorer = NULL;
}
