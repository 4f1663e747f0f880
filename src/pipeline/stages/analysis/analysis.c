// The analyses of Kaneko et al. 2020: BERT's hidden states before and after GED, and scores by error type
// beside those of a baseline run.
#include "pipeline/stage.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bert/files.h"
#include "bert/word_states.h"
#include "pipeline/inputs/bert_origin.h"
#include "pipeline/stages/analysis/pca.h"
#include "pipeline/stages/analysis/word_uses.h"
#include "pipeline/stages/common/scoring.h"

static bool read_words(const GecRun *run, GecArena *arena, GecWords *words, GecError *err)
{
    const char *text = run->config->analysis.words;
    return gec_words_split(text ? text : "", arena, words, err) &&
           (words->count <= GEC_MAX_PLOTTED_WORDS ||
            gec_fail(err, "analysis.words has %zu words, but a plot takes %d", words->count,
                     GEC_MAX_PLOTTED_WORDS));
}

static bool check_comparable(const GecRun *run, const GecSweepResult *sweep, GecError *err)
{
    if (!run->config->sweep.enabled || gec_metrics[run->config->sweep.metric] != &gec_metric_errant ||
        !sweep || !sweep->types.count)
        return gec_fail(err, "both runs need a [sweep] with metric = errant");
    GecMethod ours;
    return gec_run_dev_method(run, run->data->dev_gold.blocks.count, &ours, err) &&
           ((strcmp(ours.gold_digest, sweep->method.gold_digest) == 0 &&
             ours.sentences == sweep->method.sentences) ||
            gec_fail(err, "it was scored on other dev sentences"));
}

static bool is_own_folder(const GecRun *run, const char *path)
{
    GecPath ours, theirs;
    return strcmp(path, run->config->run.dir) == 0 ||
           (realpath(run->config->run.dir, ours.text) && realpath(path, theirs.text) &&
            strcmp(ours.text, theirs.text) == 0);
}

// The baseline's figures take the place of its path among the settings, so the stage follows their changes.
static bool prepare(GecRun *run, GecError *err)
{
    GecCorpusName baseline = run->config->analysis.baseline;
    GecWords words;
    if (!run->config->analysis.enabled)
        return true;
    if (!read_words(run, run->env->arena, &words, err))
        return false;
    json_t *figures = json_null();
    if (baseline.path && !is_own_folder(run, baseline.path)) {
        GecResults results;
        bool is_read = gec_results_read(baseline.path, run->env->arena, &results, err);
        bool is_usable = is_read && check_comparable(run, results.sweep, err);
        if (is_usable)
            figures =
                gec_record_json(gec_baseline_fields, &(GecBaseline){results.name, results.sweep->types}, err);
        json_decref(results.json);
        if (!is_usable && !baseline.optional)
            return gec_fail_within(err, "analysis.baseline (%s)", baseline.path);
        if (!is_usable && is_read)
            fprintf(stderr, "gectrain: not compared with %s: %s\n", baseline.path, err->message);
    }
    return json_object_set_new(run->settings, "analysis.baseline", figures) == 0 ||
           gec_fail(err, "out of memory");
}

static json_t *baseline_of(const GecRun *run)
{
    json_t *baseline = json_object_get(run->settings, "analysis.baseline");
    return json_is_object(baseline) ? baseline : NULL;
}

static bool fill_plane(const GecProjection *pca, const GecWordUses *uses, GecArena *arena,
                       GecStatePlane *plane, GecError *err)
{
    *plane = (GecStatePlane){pca->variance_share,
                             gec_neighbour_agreement(pca, uses->word_ids, uses->count),
                             gec_neighbour_agreement(pca, uses->is_wrong, uses->count),
                             {GEC_NEW(arena, GecStatePoint, uses->count, err), uses->count, 0}};
    for (size_t i = 0; plane->points.items && i < uses->count; i++)
        plane->points.items[i] =
            (GecStatePoint){round(1e3 * pca->points[i][0]) / 1e3, round(1e3 * pca->points[i][1]) / 1e3,
                            uses->word_ids[i], uses->is_wrong[i]};
    return plane->points.items;
}

// Frees `bert`, which may be the NULL of a failure.
static bool plot_states(const GecRun *run, GecBert *bert, const GecWordUses *uses, GecArena *arena,
                        GecStatePlane *plane, GecError *err)
{
    GecBertReader reader = {bert, run->origins->bert.vocab,
                            .tape = bert ? gec_tape_new(run->env->device, err) : NULL};
    const float *states = reader.tape ? gec_word_states(&reader, (GecWords){uses->sentences, uses->count},
                                                        uses->positions, arena, err)
                                      : NULL;
    gec_tape_free(reader.tape);
    gec_bert_free(bert);
    GecProjection pca;
    return states && gec_pca(states, uses->count, run->origins->bert.shape.width, arena, &pca, err) &&
           fill_plane(&pca, uses, arena, plane, err);
}

static GecBert *open_tuned_bert(const GecRun *run, GecError *err)
{
    const char *path = gec_run_path(run, "ged", ".h5", err);
    GecStore *store = path ? gec_store_open(path, gec_bert_format, err) : NULL;
    GecBert *bert =
        store ? gec_bert_store_load(store, &run->origins->bert.shape, false, run->env->device, err) : NULL;
    gec_store_close(store);
    return bert;
}

static bool add_hidden_states(const GecRun *run, GecAnalysisResult *result, GecArena *arena, GecError *err)
{
    GecUseSampling sampling = {.max_uses = run->config->analysis.max_uses,
                               .seed = gec_run_key(run, "analysis", GEC_DRAW_BATCHES)};
    GecWordUses uses;
    if (!read_words(run, arena, &sampling.words, err) ||
        !gec_word_uses_sample(run->data->dev, sampling, arena, &uses, err))
        return false;
    if (uses.words.count < GEC_MAX(sampling.words.count, 1))
        fprintf(stderr,
                "analysis: the plot has only the %zu words that are both right and wrong in the dev set\n",
                uses.words.count);
    if (!uses.count)
        return true;
    GecHiddenStates *states = GEC_NEW(arena, GecHiddenStates, 1, err);
    if (!(result->hidden_states = states))
        return false;
    states->words = (GecTextList){uses.words.items, uses.words.count, 0};
    return plot_states(run, gec_run_open_bert(run, "ged", GEC_BERT_NO_HEAD, err), &uses, arena,
                       &states->before, err) &&
           plot_states(run, open_tuned_bert(run, err), &uses, arena, &states->after, err);
}

static bool run_analysis(GecStageContext *context, void *out, GecError *err)
{
    const GecRun *run = context->run;
    GecAnalysisResult *result = out;
    GecBaseline *baseline = GEC_NEW(context->arena, GecBaseline, 1, err);
    result->baseline = baseline_of(run) ? baseline : NULL;
    return baseline &&
           gec_record_read(gec_baseline_fields, baseline_of(run), baseline, context->arena, err) &&
           (!run->config->ged.enabled || add_hidden_states(run, result, context->arena, err));
}

static bool has_analysis(const GecStageContext *context)
{
    const GecRun *run = context->run;
    return run->config->analysis.enabled && (run->config->ged.enabled || baseline_of(run));
}

// Two passes through BERT, for two kinds of use of each word.
static GecCost estimate_analysis(const GecStageContext *context)
{
    const GecRun *run = context->run;
    if (!run->config->ged.enabled)
        return (GecCost){0};
    GecTuningSection idle = run->config->ged;
    idle.max_updates = 0;
    idle.frozen_layers = run->origins->bert.shape.n_layers;
    GecCost cost =
        gec_tuning_cost(run, &idle, run->data->ged, GEC_BERT_GED_HEAD); // of one pass over the dev set
    cost.flops *= 2 * fmin(2, 2.0 * GEC_MAX_PLOTTED_WORDS * run->config->analysis.max_uses /
                                  (double)run->data->dev.count);
    return cost;
}

const GecStage gec_stage_analysis = {
    .name = "analysis",
    .reads = GEC_NAMES("mlm", "ged", GEC_ROUNDS, "ensemble", "sweep"),
    .keys = GEC_NAMES("analysis."),
    .is_enabled = has_analysis,
    .estimate = estimate_analysis,
    GEC_RESULT(GecAnalysisResult, gec_analysis_fields),
    .prepare = prepare,
    .run = run_analysis,
};
