// Scores the sets of [eval] by plain beam search and at the chosen settings, and times decoding.
#include "train/pipeline/stages.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "score/evaluate.h"
#include "train/pipeline/decoding.h"
#include "train/pipeline/eval_sets.h"
#include "train/pipeline/scoring.h"
#include "train/report/figures.h"
#include "train/report/markup.h"

static const int TIMED_BATCHES[] = {1, 16, 64};
static const GecSetting TIMED_SETTINGS[] = {GEC_PLAIN, GEC_PRECISION, GEC_RECALL};

typedef struct {
    GecRun *run;
    GecOperatingPoint points[GEC_N_SETTINGS]; // NaN for those that only a sweep gives
    const char **sources;                     // of every set
    const GecProposal *proposals;             // [sources, settings]
    GecArena *arena;
} Job;

// The run's own picks: those in model.h5 may be from an earlier sweep, or from the user's. A sweep of 0.3.0
// has λ values alone.
static void find_points(Job *job)
{
    const json_t *summary = json_object_get(json_object_get(job->run->records, "sweep"), "summary");
    const json_t *sweep = json_object_get(summary, "sweep");
    GecEditPolicy policy = {.is_swept = job->run->config->sweep.enabled};
    for (int s = 0; s < GEC_N_SETTINGS; s++) {
        const json_t *setting = json_object_get(json_object_get(sweep, "settings"), gec_setting_names[s]);
        policy.points[s] =
            (GecOperatingPoint){gec_json_number(json_object_get(sweep, "chosen"), gec_setting_names[s]),
                                json_number_value(json_object_get(setting, "min_confidence"))};
        job->points[s] = gec_policy_point(&policy, s);
    }
}

static bool correct_sets(Job *job, GecError *err)
{
    const GecM2 *sources = &job->run->eval_sets->sources;
    GecWords lines = {job->sources = GEC_NEW(job->arena, const char *, sources->blocks.count, err),
                      sources->blocks.count};
    bool ok = lines.items;
    for (size_t i = 0; ok && i < lines.count; i++)
        ok = (lines.items[i] = gec_words_join(sources->blocks.items[i].source, job->arena, err));
    return ok && (job->proposals = gec_stage_propose_at(&(GecStageDecoding){job->run, "eval"}, job->points,
                                                        lines, job->arena, err));
}

// What `gectrain score` gives for the file, with its defaults.
static json_t *score_file(const GecEvalSet *set, const char *path, GecError *err)
{
    GecEvaluationOptions rules = {.beta = GEC_STANDARD_BETA,
                                  .maxmatch.max_unchanged_words = GEC_STANDARD_UNCHANGED_WORDS};
    GecWarnings warnings = {0};
    GecEvaluation result = {0};
    GecInterval interval;
    GecArena *scratch = gec_arena_new(err);
    json_t *score = NULL;
    if (scratch && gec_evaluate(&set->set, path, &rules, &warnings, scratch, &result, err) &&
        gec_bootstrap(&result.statistics, NULL, (GecResampling){1000, 1}, &interval, err)) {
        score = set->set.metric == GEC_SCORE_GLEU
                    ? json_pack("{sf sf}", "gleu", result.gleu.mean, "deviation", result.gleu.deviation)
                    : gec_counts_json(gec_judgements_total(result.sentences), GEC_STANDARD_BETA);
        score = gec_json_made(
            gec_json_merged(score, json_pack("{s[ff]}", "interval", interval.low, interval.high)), err);
    }
    gec_evaluation_close(&result);
    gec_arena_free(scratch);
    return score;
}

// Writes one setting's output, and adds its figures to the set's entry.
static bool add_setting(const Job *job, const GecEvalSet *set, size_t first, GecSetting setting,
                        json_t *entry, GecError *err)
{
    size_t n_lines = set->set.gold.blocks.count;
    GecWords lines = {GEC_NEW(job->arena, const char *, n_lines, err), n_lines};
    GecOperatingPoint point = job->points[setting];
    for (size_t i = 0; lines.items && i < n_lines; i++)
        if (!(lines.items[i] =
                  gec_proposal_apply(&job->proposals[(first + i) * GEC_N_SETTINGS + setting],
                                     point.min_confidence, job->sources[first + i], job->arena, err)))
            return false;
    const char *name = gec_setting_names[setting];
    const char *path = lines.items ? gec_run_write_output(job->run, set->name, name, lines, err) : NULL;
    json_t *score = !path         ? NULL
                    : set->metric ? score_file(set, path, err)
                                  : gec_json_made(json_object(), err);
    if (!score)
        return false;
    score = gec_json_merged(json_pack("{sf sf ss}", "lambda", point.lambda, "min_confidence",
                                      point.min_confidence, "output", path),
                            score);
    if (json_object_set_new(entry, name, score) != 0)
        return gec_fail(err, "out of memory");
    if (set->metric)
        gec_print_score("eval", gec_scope("%s, %s", set->name, name).text, score);
    return true;
}

static json_t *method_json(const GecEvalSet *set)
{
    json_t *method = json_pack("{sO sO sO}", "split", json_object_get(set->listing, "split"), "gold_digest",
                               json_object_get(set->listing, "digest"), "sentences",
                               json_object_get(set->listing, "sentences"));
    method = gec_json_with_text(method, "metric", set->metric);
    method = gec_json_with_text(method, "gold", set->metric ? set->gold_paths.items[0] : NULL);
    method = gec_json_with_text(method, "source", set->source_path);
    struct stat file;
    if (!set->source_path && stat(set->gold_paths.items[0], &file) == 0)
        method = gec_json_merged(method, json_pack("{sI}", "gold_bytes", (json_int_t)file.st_size));
    if (set->gold_paths.count < 2)
        return method;
    json_t *references = json_array();
    for (size_t i = 0; references && i < set->gold_paths.count; i++)
        if (json_array_append_new(references, json_string(set->gold_paths.items[i])) != 0) {
            json_decref(references);
            references = NULL;
        }
    return gec_json_merged(method, json_pack("{so}", "references", references));
}

// The first set that is scored, at the balanced setting, is also the "test" of results.json.
static bool add_set(const Job *job, const GecEvalSet *set, size_t first, json_t *summary, GecError *err)
{
    json_t *entry = method_json(set);
    bool ok =
        json_array_append_new(json_object_get(summary, "sets"), entry) == 0 || gec_fail(err, "out of memory");
    for (int setting = 0; ok && setting < GEC_N_SETTINGS; setting++)
        ok = isnan(job->points[setting].lambda) || add_setting(job, set, first, setting, entry, err);
    if (!ok || !set->metric || json_object_get(summary, "test"))
        return ok;
    json_t *score = json_object_get(entry, gec_setting_names[GEC_BALANCE]);
    return json_object_set_new(summary, "test", gec_json_merged(method_json(set), json_incref(score))) == 0 ||
           gec_fail(err, "out of memory");
}

static size_t count_timed(const GecRun *run)
{
    return run->config->sweep.enabled ? GEC_MIN((size_t)run->config->eval.timed_sentences, run->dev.count)
                                      : 0;
}

static bool time_search(const Job *job, GecSetting setting, int batch, GecWords lines, double *seconds,
                        GecError *err)
{
    GecSearch search = {gec_run_decode_settings(job->run), &job->points[setting].lambda, 1, .batch = batch};
    GecArena *scratch = gec_arena_new(err);
    double started_at = gec_clock_seconds();
    bool ok = scratch &&
              gec_correct_lines(job->run->models.predictor, &search, lines.items, lines.count, scratch, err);
    *seconds = gec_clock_seconds() - started_at;
    gec_arena_free(scratch);
    return ok;
}

static bool add_timing(const Job *job, json_t *summary, GecError *err)
{
    size_t n_lines = count_timed(job->run);
    if (!n_lines)
        return true;
    GecWords lines = {GEC_NEW(job->arena, const char *, n_lines, err), n_lines};
    for (size_t i = 0; lines.items && i < n_lines; i++)
        lines.items[i] = job->run->dev.items[i * job->run->dev.count / n_lines].source;
    json_t *timing = json_pack("{sI ss s[]}", "sentences", (json_int_t)n_lines, "device",
                               job->run->device->description, "rows");
    double seconds; // the first search takes the memory that the others reuse, and does not count
    bool ok = (json_object_set_new(summary, "timing", timing) == 0 || gec_fail(err, "out of memory")) &&
              lines.items && time_search(job, GEC_PLAIN, 64, lines, &seconds, err);
    for (size_t b = 0; b < GEC_COUNT(TIMED_BATCHES); b++)
        for (size_t s = 0; ok && s < GEC_COUNT(TIMED_SETTINGS); s++) {
            GecSetting setting = TIMED_SETTINGS[s];
            ok = time_search(job, setting, TIMED_BATCHES[b], lines, &seconds, err) &&
                 (json_array_append_new(json_object_get(timing, "rows"),
                                        json_pack("{si ss sf sf}", "batch", TIMED_BATCHES[b], "setting",
                                                  gec_setting_names[setting], "lambda",
                                                  job->points[setting].lambda, "seconds", seconds)) == 0 ||
                  gec_fail(err, "out of memory"));
        }
    return ok;
}

static json_t *run_eval(GecRun *run, GecArena *arena, GecError *err)
{
    Job job = {run, .arena = arena};
    find_points(&job);
    json_t *summary = correct_sets(&job, err) ? gec_json_made(json_pack("{s[]}", "sets"), err) : NULL;
    bool ok = summary;
    for (size_t i = 0, first = 0; ok && i < run->eval_sets->all.count; i++) {
        const GecEvalSet *set = &run->eval_sets->all.items[i];
        ok = add_set(&job, set, first, summary, err);
        first += set->set.gold.blocks.count;
    }
    if (ok && add_timing(&job, summary, err))
        return summary;
    json_decref(summary);
    return NULL;
}

static bool has_eval(const GecRun *run)
{
    return run->eval_sets && (run->eval_sets->all.count || count_timed(run));
}

static GecCost estimate_eval(const GecRun *run)
{
    GecCost cost =
        gec_decoding_cost(run, &run->eval_sets->sources, run->config->sweep.enabled ? GEC_N_SETTINGS : 1);
    size_t n_timed = count_timed(run) * (1 + GEC_COUNT(TIMED_BATCHES) * GEC_COUNT(TIMED_SETTINGS));
    if (n_timed)
        cost.flops +=
            gec_decoding_cost(run, &run->dev_gold, 1).flops * (double)n_timed / (double)run->dev.count;
    return cost;
}

const GecStage gec_stage_eval = {
    .name = "eval",
    .keys = (const char *const[]){GEC_DECODE_KEYS, "eval.", NULL},
    .is_enabled = has_eval,
    .estimate = estimate_eval,
    .run = run_eval,
};
