// Chooses λ and the floor of confidence on the dev set.
#include "pipeline/stage.h"

#include <string.h>

#include "infer/sweep.h"
#include "pipeline/stages/common/decoding.h"
#include "pipeline/stages/common/scoring.h"
#include "pipeline/stages/common/trained_model.h"

enum { N_EXAMPLES_OF_A_KIND = 8, MAX_EXAMPLE_WORDS = 30 };

typedef enum { UNCHANGED, SAME_AT_EACH_LAMBDA, CHANGES_WITH_LAMBDA } Kind;

static const char *output_of(const GecSweep *sweep, GecSetting setting, size_t line)
{
    return sweep->settings[setting].lines[line];
}

static Kind kind_of(const GecSweep *sweep, size_t line)
{
    for (int setting = 1; setting < GEC_N_SETTINGS; setting++)
        if (strcmp(output_of(sweep, setting, line), output_of(sweep, GEC_PLAIN, line)) != 0)
            return CHANGES_WITH_LAMBDA;
    return strcmp(output_of(sweep, GEC_PLAIN, line), sweep->sources[line]) != 0 ? SAME_AT_EACH_LAMBDA
                                                                                : UNCHANGED;
}

static bool add_example(GecExampleResults *examples, const GecRun *run, const GecSweep *sweep, size_t line,
                        GecArena *arena, GecError *err)
{
    const GecM2Block *block = &run->data->dev_gold.blocks.items[line];
    GecWords words;
    GecError unusable; // gold edits that a scorer accepts may still overlap, or lie outside the sentence
    if (!gec_m2_apply(block, run->config->data.annotator, run->data->dev_gold.name, arena, &words, &unusable))
        return !gec_is_out_of_memory(&unusable) || gec_fail(err, "%s", unusable.message);
    GecExampleResult *example = GEC_PUSH(arena, examples, err);
    if (!example)
        return false;
    example->source = sweep->sources[line];
    for (int setting = 0; setting < GEC_N_SETTINGS; setting++)
        example->outputs[setting] = output_of(sweep, setting, line);
    return (example->reference = gec_words_join(words, arena, err));
}

// Evenly spaced among the short sentences of a kind, whether the model is right about them or not.
static bool add_examples(GecExampleResults *examples, Kind kind, const GecRun *run, const GecSweep *sweep,
                         GecArena *arena, GecError *err)
{
    size_t *candidates = GEC_NEW(arena, size_t, sweep->n_lines, err), count = 0;
    for (size_t line = 0; candidates && line < sweep->n_lines; line++)
        if (run->data->dev_gold.blocks.items[line].source.count <= MAX_EXAMPLE_WORDS &&
            kind_of(sweep, line) == kind)
            candidates[count++] = line;
    size_t n_shown = GEC_MIN(count, (size_t)N_EXAMPLES_OF_A_KIND);
    bool ok = candidates;
    for (size_t i = 0; ok && i < n_shown; i++)
        ok = add_example(examples, run, sweep, candidates[i * count / n_shown], arena, err);
    return ok;
}

// At λ = 1, as Kaneko et al. compare types.
static bool add_types(GecTypeScores *types, const GecRun *run, const GecSweep *sweep,
                      GecScorerOptions scoring, GecArena *arena, GecError *err)
{
    GecJudgements sentences;
    GecTypeTable table = {0};
    GecScorer *scorer = gec_scorer_open(&run->data->dev_gold, &scoring, err);
    bool ok = scorer &&
              gec_scorer_judge(scorer, sweep->settings[GEC_PLAIN].lines, sweep->n_lines, GEC_STANDARD_BETA,
                               arena, &sentences, err) &&
              gec_type_table(sentences, GEC_TIER_MAIN, arena, &table, err);
    for (size_t i = 0; ok && i < table.count; i++) {
        GecTypeScore *row = GEC_PUSH(arena, types, err);
        if ((ok = row && (row->type = gec_arena_printf(arena, err, "%s", table.items[i].type))))
            row->score = gec_score_of_counts(table.items[i].counts);
    }
    gec_scorer_close(scorer);
    return ok;
}

// Every edit to the dev set's corrected side is a false alarm.
static bool add_false_alarms(GecSweepResult *result, GecStageDecoding *decoding, GecError *err)
{
    const GecRun *run = decoding->context->run;
    GecWords lines = {GEC_NEW(decoding->context->arena, const char *, run->data->dev.count, err),
                      run->data->dev.count};
    double n_words = (double)lines.count;
    for (size_t i = 0; lines.items && i < lines.count; i++)
        for (const char *at = lines.items[i] = run->data->dev.items[i].target; *at; at++)
            n_words += *at == ' ';
    const GecOperatingPoint *points = decoding->corrector->policy.points;
    const GecLineEdits *all = lines.items ? gec_stage_find_edits_at(decoding, points, lines, err) : NULL;
    for (int s = 0; all && s < GEC_N_SETTINGS; s++) {
        double n_edits = 0;
        for (size_t i = 0; i < lines.count; i++)
            n_edits += (double)gec_line_edits_count(&all[i * GEC_N_SETTINGS + s], points[s].min_confidence);
        result->settings[s]->false_alarms_per_1000_words = 1000 * n_edits / n_words;
    }
    return all;
}

static bool summarise(GecStageDecoding *decoding, const GecSweep *sweep, GecScorerOptions scoring,
                      GecResults *results, GecError *err)
{
    const GecRun *run = decoding->context->run;
    GecArena *arena = decoding->context->arena;
    GecSweepResult *result = results->sweep = GEC_NEW(arena, GecSweepResult, 1, err);
    if (!result)
        return false;
    gec_record_clear(gec_sweep_fields, result);
    result->changed_by_lambda = 0;
    for (size_t line = 0; line < sweep->n_lines; line++)
        result->changed_by_lambda += kind_of(sweep, line) == CHANGES_WITH_LAMBDA;
    bool ok = gec_run_dev_method(run, sweep->n_lines, &result->method, err) &&
              gec_sweep_result_fill(result, sweep, arena, err) && add_false_alarms(result, decoding, err) &&
              (scoring.metric != &gec_metric_errant ||
               add_types(&result->types, run, sweep, scoring, arena, err)) &&
              add_examples(&results->examples, CHANGES_WITH_LAMBDA, run, sweep, arena, err) &&
              add_examples(&results->examples, SAME_AT_EACH_LAMBDA, run, sweep, arena, err);
    for (int setting = 0; ok && setting < GEC_N_SETTINGS; setting++) {
        const char *name = gec_setting_names[setting];
        gec_print_score("sweep", name, scoring.metric, result->settings[setting]);
        ok = gec_run_write_output(run, "sweep", name,
                                  (GecWords){sweep->settings[setting].lines, sweep->n_lines}, err);
    }
    return ok;
}

static bool sweep_models(GecStageContext *context, const GecEnsemble *models, GecResults *results,
                         GecError *err)
{
    const GecRun *run = context->run;
    GecStageDecoding decoding = {context, .corrector = models->corrector};
    GecSweepOptions options = {run->config->sweep.grid, gec_run_dev_scoring(run), gec_stage_find_edits,
                               &decoding};
    const GecSweep *sweep = gec_sweep(&run->data->dev_gold, &options, context->arena, err);
    if (!sweep)
        return false;
    gec_sweep_adopt(sweep, &models->corrector->policy);
    return gec_run_save_policy(run, models, err) &&
           summarise(&decoding, sweep, options.scoring, results, err);
}

static bool run_sweep(GecStageContext *context, void *results, GecError *err)
{
    GecEnsemble models;
    bool ok = gec_run_open_models(context->run, &models, err) && sweep_models(context, &models, results, err);
    gec_ensemble_close(&models);
    return ok;
}

static bool has_sweep(const GecStageContext *context)
{
    return context->run->config->sweep.enabled;
}

static GecCost estimate_sweep(const GecStageContext *context)
{
    const GecRun *run = context->run;
    double lambdas[GEC_MAX_GRID_POINTS];
    GecCost cost =
        gec_decoding_cost(run, &run->data->dev_gold, gec_lambda_grid_fill(run->config->sweep.grid, lambdas));
    cost.flops += gec_decoding_cost(run, &run->data->dev_gold, 1).flops; // of the corrected side
    return cost;
}

const GecStage gec_stage_sweep = {
    .name = "sweep",
    .reads = GEC_NAMES(GEC_ROUNDS, "ensemble", "shortcuts", "calibration"),
    .keys = GEC_NAMES(GEC_DECODE_KEYS, "sweep."),
    .is_enabled = has_sweep,
    .estimate = estimate_sweep,
    GEC_RESULT(GecResults, gec_results_of_sweep),
    .gives_own_keys = true,
    .run = run_sweep,
};
