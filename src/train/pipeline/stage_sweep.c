// Chooses λ and the floor of confidence on the dev set.
#include "train/pipeline/stages.h"

#include <string.h>

#include "infer/sweep.h"
#include "train/pipeline/decoding.h"
#include "train/pipeline/scoring.h"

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

static bool add_example(json_t *examples, const GecRun *run, const GecSweep *sweep, size_t line,
                        GecArena *arena, GecError *err)
{
    const GecM2Block *block = &run->dev_gold.blocks.items[line];
    GecWords words;
    GecError unusable; // gold edits that a scorer accepts may still overlap, or lie outside the sentence
    if (!gec_m2_apply(block, run->config->data.annotator, run->dev_gold.name, arena, &words, &unusable))
        return !gec_is_out_of_memory(&unusable) || gec_fail(err, "%s", unusable.message);
    json_t *example =
        json_pack("{ss ss}", "source", sweep->sources[line], "reference", gec_words_join(words, arena, err));
    for (int setting = 0; setting < GEC_N_SETTINGS; setting++)
        example = gec_json_merged(
            example, json_pack("{ss}", gec_setting_names[setting], output_of(sweep, setting, line)));
    return json_array_append_new(examples, example) == 0 || gec_fail(err, "out of memory");
}

// Evenly spaced among the short sentences of a kind, whether the model is right about them or not.
static bool add_examples(json_t *examples, Kind kind, const GecRun *run, const GecSweep *sweep,
                         GecArena *arena, GecError *err)
{
    size_t *candidates = GEC_NEW(arena, size_t, sweep->n_lines, err), count = 0;
    for (size_t line = 0; candidates && line < sweep->n_lines; line++)
        if (run->dev_gold.blocks.items[line].source.count <= MAX_EXAMPLE_WORDS &&
            kind_of(sweep, line) == kind)
            candidates[count++] = line;
    size_t n_shown = GEC_MIN(count, (size_t)N_EXAMPLES_OF_A_KIND);
    bool ok = candidates;
    for (size_t i = 0; ok && i < n_shown; i++)
        ok = add_example(examples, run, sweep, candidates[i * count / n_shown], arena, err);
    return ok;
}

// At λ = 1, as Kaneko et al. compare types.
static bool add_types(json_t *figures, const GecRun *run, const GecSweep *sweep, GecScorerOptions scoring,
                      GecArena *arena, GecError *err)
{
    GecJudgements sentences;
    GecTypeTable table = {0};
    GecScorer *scorer = gec_scorer_open(&run->dev_gold, &scoring, err);
    json_t *types = json_object();
    bool ok = (json_object_set_new(figures, "types", types) == 0 || gec_fail(err, "out of memory")) &&
              scorer &&
              gec_scorer_judge(scorer, sweep->settings[GEC_PLAIN].lines, sweep->n_lines, GEC_STANDARD_BETA,
                               arena, &sentences, err) &&
              gec_type_table(sentences, GEC_TIER_MAIN, arena, &table, err);
    for (size_t i = 0; ok && i < table.count; i++)
        ok = json_object_set_new(types, table.items[i].type,
                                 gec_counts_json(table.items[i].counts, GEC_STANDARD_BETA)) == 0 ||
             gec_fail(err, "out of memory");
    gec_scorer_close(scorer);
    return ok;
}

// Every edit to the dev set's corrected side is a false alarm.
static bool add_false_alarms(json_t *settings, GecRun *run, GecArena *arena, GecError *err)
{
    GecWords lines = {GEC_NEW(arena, const char *, run->dev.count, err), run->dev.count};
    double n_words = (double)lines.count;
    for (size_t i = 0; lines.items && i < lines.count; i++)
        for (const char *at = lines.items[i] = run->dev.items[i].target; *at; at++)
            n_words += *at == ' ';
    const GecOperatingPoint *points = run->models.policy.points;
    const GecProposal *all =
        lines.items ? gec_stage_propose_at(&(GecStageDecoding){run, "sweep"}, points, lines, arena, err)
                    : NULL;
    for (int s = 0; all && s < GEC_N_SETTINGS; s++) {
        double n_edits = 0;
        for (size_t i = 0; i < lines.count; i++)
            n_edits += (double)gec_proposal_count(&all[i * GEC_N_SETTINGS + s], points[s].min_confidence);
        if (json_object_set_new(json_object_get(settings, gec_setting_names[s]),
                                "false_alarms_per_1000_words", json_real(1000 * n_edits / n_words)) != 0)
            return gec_fail(err, "out of memory");
    }
    return all;
}

static json_t *summarise(GecRun *run, const GecSweep *sweep, GecScorerOptions scoring, GecArena *arena,
                         GecError *err)
{
    json_int_t n_changing = 0;
    for (size_t line = 0; line < sweep->n_lines; line++)
        n_changing += kind_of(sweep, line) == CHANGES_WITH_LAMBDA;
    json_t *figures =
        gec_json_merged(gec_run_dev_method(run, sweep->n_lines, err), gec_sweep_json(sweep, err));
    figures = gec_json_merged(figures, json_pack("{sI}", "changed_by_lambda", n_changing));
    json_t *summary = gec_json_made(json_pack("{so s[]}", "sweep", figures, "examples"), err);
    json_t *examples = json_object_get(summary, "examples");
    json_t *settings = summary ? json_object_get(figures, "settings") : NULL;
    bool ok = summary && add_false_alarms(settings, run, arena, err) &&
              (scoring.metric != GEC_METRIC_ERRANT || add_types(figures, run, sweep, scoring, arena, err)) &&
              add_examples(examples, CHANGES_WITH_LAMBDA, run, sweep, arena, err) &&
              add_examples(examples, SAME_AT_EACH_LAMBDA, run, sweep, arena, err);
    for (int setting = 0; ok && setting < GEC_N_SETTINGS; setting++) {
        const char *name = gec_setting_names[setting];
        gec_print_score("sweep", name, json_object_get(settings, name));
        ok = gec_run_write_output(run, "sweep", name,
                                  (GecWords){sweep->settings[setting].lines, sweep->n_lines}, err);
    }
    if (ok)
        return summary;
    json_decref(summary);
    return NULL;
}

static json_t *run_sweep(GecRun *run, GecArena *arena, GecError *err)
{
    GecProofreader proofreader;
    GecSweepOptions options = {.grid = run->config->sweep.grid,
                               .scoring = gec_run_scoring(&run->dev_gold, run->config->sweep.metric),
                               .propose = gec_stage_propose,
                               .context = &(GecStageDecoding){run, "sweep"}};
    const GecSweep *sweep = gec_run_proofreader(run, &proofreader, err)
                                ? gec_sweep(&proofreader, &run->dev_gold, &options, arena, err)
                                : NULL;
    if (!sweep)
        return NULL;
    gec_sweep_adopt(sweep, &run->models.policy);
    return gec_run_save_policy(run, err) ? summarise(run, sweep, options.scoring, arena, err) : NULL;
}

static bool has_sweep(const GecRun *run)
{
    return run->config->sweep.enabled;
}

static GecCost estimate_sweep(const GecRun *run)
{
    double lambdas[GEC_MAX_GRID_POINTS];
    GecCost cost =
        gec_decoding_cost(run, &run->dev_gold, gec_lambda_grid_fill(run->config->sweep.grid, lambdas));
    cost.flops += gec_decoding_cost(run, &run->dev_gold, 1).flops; // of the corrected side
    return cost;
}

const GecStage gec_stage_sweep = {
    .name = "sweep",
    .keys = (const char *const[]){GEC_DECODE_KEYS, "sweep.", NULL},
    .is_enabled = has_sweep,
    .estimate = estimate_sweep,
    .run = run_sweep,
};
