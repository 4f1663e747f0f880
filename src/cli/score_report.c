#include "cli/score_report.h"

#include <errno.h>
#include <limits.h>

#include "base/json.h"

static const char *const VERDICTS[] = {
    [GEC_HIT] = "hit", [GEC_FALSE_ALARM] = "false alarm", [GEC_MISS] = "miss"};
static const char *const LANGUAGES[] = {[GEC_LANGUAGE_ENGLISH] = "english",
                                        [GEC_LANGUAGE_NEUTRAL] = "neutral",
                                        [GEC_LANGUAGE_CHARACTERS] = "characters"};

// These take over the value; a NULL one, or a failure, gives false.
static bool set(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new(object, key, value) == 0;
}

static bool append(json_t *array, json_t *value)
{
    return json_array_append_new(array, value) == 0;
}

static json_t *whole_or_null(json_t *value, bool is_whole)
{
    if (is_whole)
        return value;
    json_decref(value);
    return NULL;
}

// File names need not be UTF-8.
static json_t *text_json(const char *text)
{
    errno = 0;
    json_t *string = json_string(text);
    return string || errno == ENOMEM ? string : json_string("(not UTF-8)");
}

static json_t *words_json(GecWords words, int start, int end, GecArena *arena, GecError *err)
{
    start = GEC_MIN(GEC_MAX(start, 0), (int)words.count);
    end = GEC_MIN(GEC_MAX(end, start), (int)words.count);
    return json_string(gec_words_join((GecWords){words.items + start, end - start}, arena, err));
}

static bool can_resample(const GecScoreReport *report)
{
    return report->resampling.n_resamples && report->set->gold.blocks.count > 1;
}

static json_t *interval_json(const GecScoreReport *report, const GecEvaluation *system,
                             const GecEvaluation *baseline, GecError *err)
{
    GecInterval interval;
    if (!gec_bootstrap(&system->statistics, baseline ? &baseline->statistics : NULL, report->resampling,
                       &interval, err))
        return NULL;
    return json_pack("[ff]", interval.low, interval.high);
}

static json_t *figures_json(const GecScoreReport *report, const GecEvaluation *system, GecError *err)
{
    json_t *figures = report->set->metric->uses_references
                          ? json_pack("{sf sf}", gec_metric_name(report->set->metric), system->score,
                                      "deviation", system->deviation)
                          : gec_counts_json(gec_judgements_total(system->sentences), report->beta);
    return whole_or_null(figures, (!can_resample(report) ||
                                   set(figures, "interval", interval_json(report, system, NULL, err))) &&
                                      set(figures, "hypothesis", text_json(system->name)));
}

static json_t *comparison_json(const GecScoreReport *report, GecError *err)
{
    const GecEvaluation *system = report->system, *baseline = report->baseline;
    json_t *figures = figures_json(report, baseline, err);
    bool ok = set(figures, "difference", json_real(system->score - baseline->score));
    if (ok && can_resample(report))
        ok = set(figures, "difference_interval", interval_json(report, system, baseline, err)) &&
             set(figures, "p_value",
                 json_real(
                     gec_paired_p_value(&system->statistics, &baseline->statistics, report->resampling)));
    return whole_or_null(figures, ok);
}

static json_t *types_json(const GecScoreReport *report, GecArena *arena, GecError *err)
{
    GecTypeTable table;
    json_t *types = json_object();
    bool ok = gec_type_table(report->system->sentences, report->tier, arena, &table, err);
    for (size_t i = 0; ok && i < table.count; i++)
        ok = set(types, table.items[i].type, gec_counts_json(table.items[i].counts, report->beta));
    return whole_or_null(types, ok);
}

static json_t *edits_json(const GecJudgement *judgement, GecWords source, GecArena *arena, GecError *err)
{
    json_t *edits = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < judgement->edits.count; i++) {
        const GecJudgedEdit *edit = &judgement->edits.items[i];
        json_t *item =
            json_pack("{ss si si so}", "verdict", VERDICTS[edit->verdict], "start", edit->start, "end",
                      edit->end, "original", words_json(source, edit->start, edit->end, arena, err));
        item = gec_json_with_text(item, "correction", edit->correction);
        ok = append(edits, gec_json_with_text(item, "type", edit->type));
    }
    return whole_or_null(edits, ok);
}

static json_t *sentence_json(const GecScoreReport *report, size_t index, GecArena *arena, GecError *err)
{
    const GecEvaluation *system = report->system;
    GecWords source = report->set->gold.blocks.items[index].source;
    json_t *sentence = json_pack("{sI so}", "number", (json_int_t)index + 1, "source",
                                 words_json(source, 0, INT_MAX, arena, err));
    bool ok = !system->hypotheses ||
              set(sentence, "hypothesis", words_json(system->hypotheses[index], 0, INT_MAX, arena, err));
    if (report->set->metric->uses_references)
        return whole_or_null(sentence, ok && set(sentence, gec_metric_name(report->set->metric),
                                                 json_real(system->sentence_scores[index])));
    const GecJudgement *judgement = &system->sentences.items[index];
    return whole_or_null(sentence, ok && set(sentence, "annotator", json_integer(judgement->annotator)) &&
                                       set(sentence, "tp", json_integer(judgement->counts.tp)) &&
                                       set(sentence, "fp", json_integer(judgement->counts.fp)) &&
                                       set(sentence, "fn", json_integer(judgement->counts.fn)) &&
                                       set(sentence, "edits", edits_json(judgement, source, arena, err)));
}

static json_t *sentences_json(const GecScoreReport *report, GecArena *arena, GecError *err)
{
    json_t *sentences = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < report->set->gold.blocks.count; i++)
        ok = append(sentences, sentence_json(report, i, arena, err));
    return whole_or_null(sentences, ok);
}

static json_t *warnings_json(GecWarnings warnings)
{
    json_t *list = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < warnings.count; i++)
        ok = append(list, text_json(warnings.items[i]));
    return whole_or_null(list, ok);
}

static bool uses_own_analysis(const GecScoreReport *report)
{
    bool has_text = report->system->hypotheses || (report->baseline && report->baseline->hypotheses);
    return report->set->is_extracted || (has_text && report->set->metric->extracts_edits);
}

json_t *gec_score_report_json(const GecScoreReport *report, GecArena *arena, GecError *err)
{
    json_t *root = figures_json(report, report->system, err);
    bool ok = set(root, "metric", json_string(gec_metric_name(report->set->metric))) &&
              set(root, "title", json_string(report->title)) &&
              set(root, "n_sentences", json_integer((json_int_t)report->set->gold.blocks.count)) &&
              (!uses_own_analysis(report) ||
               set(root, "own_analysis", json_string(LANGUAGES[report->set->language]))) &&
              (!report->baseline || set(root, "against", comparison_json(report, err))) &&
              (report->tier < 0 || set(root, "types", types_json(report, arena, err))) &&
              (!report->lists_sentences || set(root, "sentences", sentences_json(report, arena, err))) &&
              set(root, "warnings", warnings_json(report->warnings));
    if (!ok)
        gec_error_set(err, "out of memory");
    return whole_or_null(root, ok);
}
