// Scores the sets of [eval] by plain beam search and at the chosen settings, and times decoding.
#include "pipeline/stage.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "pipeline/stages/common/decoding.h"
#include "pipeline/stages/common/scoring.h"
#include "pipeline/stages/common/trained_model.h"
#include "proofread/line_edits.h"
#include "score/evaluate.h"

static const int TIMED_BATCHES[] = {1, 16, 64};
static const GecSetting TIMED_SETTINGS[] = {GEC_PLAIN, GEC_PRECISION, GEC_RECALL};

// Other work only ever adds time, so the least of several rounds counts. They go on until each has been met
// twice.
enum { MIN_ROUNDS = 3, MAX_ROUNDS = 15 };
static const double AGREEMENT = 0.05, MAX_TIMING_SECONDS = 300;

typedef struct {
    const GecRun *run;
    GecArena *arena;
    GecStageDecoding decoding;
    GecOperatingPoint points[GEC_N_SETTINGS]; // NaN for those that only a sweep gives
    const char **sources;                     // of every set
    const GecLineEdits *proposals;            // [sources, settings]
} Job;

// The run's own picks: those in model.h5 may be from an earlier sweep, or from the user's. A sweep of 0.3.0
// has λ values alone.
static void find_points(Job *job, const GecSweepResult *sweep)
{
    GecEditPolicy policy = {.is_swept = sweep};
    for (int s = 0; s < GEC_N_SETTINGS; s++) {
        if (sweep)
            policy.points[s] = (GecOperatingPoint){
                sweep->chosen[s], sweep->settings[s] ? sweep->settings[s]->min_confidence : 0};
        job->points[s] = gec_policy_point(&policy, s);
    }
}

static bool correct_sets(Job *job, GecError *err)
{
    const GecM2 *sources = &job->run->data->eval_sources;
    GecWords lines = {job->sources = GEC_NEW(job->arena, const char *, sources->blocks.count, err),
                      sources->blocks.count};
    bool ok = lines.items;
    for (size_t i = 0; ok && i < lines.count; i++)
        ok = (lines.items[i] = gec_words_join(sources->blocks.items[i].source, job->arena, err));
    return ok && (job->proposals = gec_stage_find_edits_at(&job->decoding, job->points, lines, err));
}

// What `gectrain score` gives for the file, with its defaults.
static bool score_file(const GecEvalSet *set, const char *path, GecScore *score, GecError *err)
{
    GecEvaluationOptions rules = {.beta = GEC_STANDARD_BETA,
                                  .maxmatch.max_unchanged_words = GEC_STANDARD_UNCHANGED_WORDS};
    GecWarnings warnings = {0};
    GecEvaluation result = {0};
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch && gec_evaluate(&set->set, path, &rules, &warnings, scratch, &result, err);
    if (ok && set->metric->uses_references) {
        score->figures[gec_metric_index(set->metric)] = result.score;
        score->deviation = result.deviation;
    } else if (ok) {
        *score = gec_score_of_counts(gec_judgements_total(result.sentences));
    }
    ok = ok && gec_bootstrap(&result.statistics, NULL, (GecResampling){1000, 1}, &score->interval, err);
    gec_evaluation_close(&result);
    gec_arena_free(scratch);
    return ok;
}

// Writes one setting's output, and scores it. `first` is the set's first sentence among all.
static const GecScore *score_setting(const Job *job, const GecEvalSet *set, size_t first, GecSetting setting,
                                     GecError *err)
{
    size_t n_lines = set->set.gold.blocks.count;
    GecWords lines = {GEC_NEW(job->arena, const char *, n_lines, err), n_lines};
    GecOperatingPoint point = job->points[setting];
    for (size_t i = 0; lines.items && i < n_lines; i++)
        if (!(lines.items[i] =
                  gec_line_edits_apply(&job->proposals[(first + i) * GEC_N_SETTINGS + setting],
                                       point.min_confidence, job->sources[first + i], job->arena, err)))
            return NULL;
    const char *name = gec_setting_names[setting];
    const char *path = lines.items ? gec_run_write_output(job->run, set->name, name, lines, err) : NULL;
    GecScore *score = path ? GEC_NEW(job->arena, GecScore, 1, err) : NULL;
    if (!score)
        return NULL;
    *score = gec_no_score();
    if (set->metric && !score_file(set, path, score, err))
        return NULL;
    score->lambda = point.lambda;
    score->min_confidence = point.min_confidence;
    if (!(score->output = gec_run_final_path(job->run, path, err)))
        return NULL;
    if (set->metric)
        gec_print_score("eval", gec_name("%s, %s", set->name, name).text, set->metric, score);
    return score;
}

static GecMethod method_of(const GecRun *run, const GecEvalSet *set)
{
    const GecCorpusListing *listing = &run->data->listings.items[set->listing];
    GecMethod method = gec_no_method();
    method.split = listing->split;
    method.gold_digest = listing->digest;
    method.sentences = listing->sentences;
    method.metric = set->metric ? gec_metric_name(set->metric) : NULL;
    method.gold = set->metric ? set->gold_paths.items[0] : NULL;
    method.source = set->source_path;
    struct stat file;
    if (!set->source_path && stat(set->gold_paths.items[0], &file) == 0)
        method.gold_bytes = file.st_size;
    if (set->gold_paths.count > 1)
        method.references = (GecTextList){set->gold_paths.items, set->gold_paths.count, 0};
    return method;
}

static bool add_set(const Job *job, const GecEvalSet *set, size_t first, GecResults *results, GecError *err)
{
    GecSetResult *entry = GEC_PUSH(job->arena, &results->sets, err);
    if (!entry)
        return false;
    entry->method = method_of(job->run, set);
    for (int s = 0; s < GEC_N_SETTINGS; s++)
        if (!isnan(job->points[s].lambda) && !(entry->settings[s] = score_setting(job, set, first, s, err)))
            return false;
    if (!set->metric || results->test)
        return true;
    if (!(results->test = GEC_NEW(job->arena, GecMeasurement, 1, err)))
        return false;
    *results->test = (GecMeasurement){entry->method, .score = *entry->settings[GEC_BALANCE]};
    gec_record_clear(gec_training_fields, &results->test->training);
    return true;
}

static size_t count_timed(const GecRun *run)
{
    return run->config->sweep.enabled
               ? GEC_MIN((size_t)run->config->eval.timed_sentences, run->data->dev.count)
               : 0;
}

static bool time_correcting(const Job *job, GecWords lines, GecTimingRow *row, GecError *err)
{
    GecLineEditJob proposing = {job->decoding.corrector, .batch = (int)row->batch};
    GecArena *scratch = gec_arena_new(err);
    double started_at = gec_clock_seconds();
    bool ok = scratch && gec_find_line_edits(&proposing, (GecLambdas){&row->lambda, 1}, lines, scratch, err);
    double seconds = gec_clock_seconds() - started_at;
    row->runner_up = fmin(row->runner_up, fmax(row->seconds, seconds));
    row->seconds = fmin(row->seconds, seconds);
    gec_arena_free(scratch);
    return ok;
}

static bool time_in_rounds(const Job *job, GecWords lines, GecTiming *timing, GecError *err)
{
    double end = gec_clock_seconds() + MAX_TIMING_SECONDS;
    for (bool agree = false;
         timing->rounds < MIN_ROUNDS || (!agree && timing->rounds < MAX_ROUNDS && gec_clock_seconds() < end);
         timing->rounds++) {
        agree = true;
        for (GecTimingRow *row = timing->rows.items; row < timing->rows.items + timing->rows.count; row++) {
            if (!time_correcting(job, lines, row, err))
                return false;
            agree &= row->runner_up <= (1 + AGREEMENT) * row->seconds;
        }
    }
    return true;
}

static bool add_timing(const Job *job, GecResults *results, GecError *err)
{
    size_t n_lines = count_timed(job->run);
    if (!n_lines)
        return true;
    GecPairs dev = job->run->data->dev;
    GecWords lines = {GEC_NEW(job->arena, const char *, n_lines, err), n_lines};
    GecTiming *timing = GEC_NEW(job->arena, GecTiming, 1, err);
    if (!lines.items || !(results->timing = timing))
        return false;
    for (size_t i = 0; i < n_lines; i++)
        lines.items[i] = dev.items[i * dev.count / n_lines].source;
    *timing = (GecTiming){(int64_t)n_lines, .device = job->run->env->device->description};
    for (size_t b = 0; b < GEC_COUNT(TIMED_BATCHES); b++)
        for (size_t s = 0; s < GEC_COUNT(TIMED_SETTINGS); s++) {
            GecSetting setting = TIMED_SETTINGS[s];
            GecTimingRow *row = GEC_PUSH(job->arena, &timing->rows, err);
            if (!row)
                return false;
            *row = (GecTimingRow){TIMED_BATCHES[b], gec_setting_names[setting], job->points[setting].lambda,
                                  INFINITY, INFINITY};
        }
    return time_in_rounds(job, lines, timing, err);
}

static bool run_eval(GecStageContext *context, void *results, GecError *err)
{
    const GecRun *run = context->run;
    GecEnsemble models;
    bool ok = gec_run_open_models(run, &models, err);
    Job job = {run, context->arena, .decoding = {context, models.corrector}};
    find_points(&job, context->earlier->sweep);
    ok = ok && correct_sets(&job, err);
    for (size_t i = 0, first = 0; ok && i < run->data->eval_sets.count; i++) {
        const GecEvalSet *set = &run->data->eval_sets.items[i];
        ok = add_set(&job, set, first, results, err);
        first += set->set.gold.blocks.count;
    }
    ok = ok && add_timing(&job, results, err);
    gec_ensemble_close(&models);
    return ok;
}

static bool has_eval(const GecStageContext *context)
{
    const GecRun *run = context->run;
    return run->config->eval.enabled && (run->data->eval_sets.count || count_timed(run));
}

static GecCost estimate_eval(const GecStageContext *context)
{
    const GecRun *run = context->run;
    GecCost cost =
        gec_decoding_cost(run, &run->data->eval_sources, run->config->sweep.enabled ? GEC_N_SETTINGS : 1);
    size_t n_timed = count_timed(run) * MIN_ROUNDS * GEC_COUNT(TIMED_BATCHES) * GEC_COUNT(TIMED_SETTINGS);
    if (n_timed)
        cost.flops += gec_decoding_cost(run, &run->data->dev_gold, 1).flops * (double)n_timed /
                      (double)run->data->dev.count;
    return cost;
}

const GecStage gec_stage_eval = {
    .name = "eval",
    .reads = GEC_NAMES(GEC_ROUNDS, "ensemble", "shortcuts", "calibration", "sweep"),
    .keys = GEC_NAMES(GEC_DECODE_KEYS, "eval."),
    .is_enabled = has_eval,
    .estimate = estimate_eval,
    GEC_RESULT(GecResults, gec_results_of_eval),
    .gives_own_keys = true,
    .run = run_eval,
};
