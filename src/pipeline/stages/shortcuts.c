// Finds the fastest decoding that dev shows no loss for, and stores it in the model.
#include "pipeline/stage.h"

#include <math.h>

#include "infer/shortcut_choice.h"
#include "pipeline/stages/common/decoding.h"
#include "pipeline/stages/common/scoring.h"
#include "pipeline/stages/common/trained_model.h"
#include "pipeline/stages/common/validation.h"
#include "score/resample.h"

enum { MAX_SENTENCES = 1000, MAX_RETRIAL_SENTENCES = 5000 };
// Any shortcut turns some near ties, for better or worse. So a loss must also be more than chance.
static const double MAX_LOSS = 0.003, SIGNIFICANCE = 0.1;
static const GecResampling RESAMPLING = {1000, 1};

typedef struct {
    int64_t sentences, shortlist;
    double margin;
    bool int8;
    double f, exact_f;
} Result;

static const GecField FIELDS[] = {
    {GEC_FIELD(Result, sentences, COUNT)},
    {GEC_FIELD(Result, margin, REAL)},
    {GEC_FIELD(Result, shortlist, COUNT)},
    {GEC_FIELD(Result, int8, BOOL)},
    {GEC_FIELD(Result, f, REAL)},
    {GEC_FIELD(Result, exact_f, REAL)},
    {0},
};

typedef struct {
    GecDecodeSettings decode;
    GecStatistics statistics;
    double f;
} Trial;

typedef struct {
    GecStageContext *context;
    GecM2 gold;
    const char **sources;
    GecScorer *scorer;
    GecEnsemble models; // as the last trial had them
    Trial exact, kept;  // on the sample; `kept` is the last one that did not lose
} Job;

static bool open_models(Job *job, GecDecodeSettings decode, GecError *err)
{
    GecEnsemble *models = &job->models;
    if (!models->n_members || models->is_int8 != decode.int8) {
        gec_ensemble_close(models);
        if (!gec_run_open_models_as(
                job->context->run, decode.int8 ? GEC_ARITHMETIC_INT8 : GEC_ARITHMETIC_UNROUNDED, models, err))
            return false;
    }
    models->members[0]->decode = decode;
    return true;
}

static GecName describe(GecDecodeSettings decode)
{
    GecName margin = decode.margin > 0 ? gec_name(", margin %g", decode.margin) : (GecName){0},
            shortlist = decode.shortlist ? gec_name(", shortlist %d", decode.shortlist) : (GecName){0};
    return gec_name("%s%s%s", decode.int8 ? "int8" : "fp32", margin.text, shortlist.text);
}

static bool try_decoding(Job *job, Trial *trial, GecError *err)
{
    if (!open_models(job, trial->decode, err))
        return false;
    GecArena *arena = job->context->arena;
    size_t count = job->gold.blocks.count;
    GecName manner = describe(trial->decode);
    GecStageDecoding decoding = {job->context, job->models.corrector, manner.text};
    // A calibration that the model still has is of an earlier attempt.
    GecEditPolicy *policy = &job->models.corrector->policy, stored = *policy;
    *policy = (GecEditPolicy){0};
    const GecLineEdits *edits = gec_stage_find_edits(&decoding, (GecLambdas){&(double){1}, 1},
                                                     (GecWords){job->sources, count}, arena, err);
    *policy = stored;
    const char **lines =
        edits ? gec_lines_with_edits((GecWords){job->sources, count}, edits, 1, GEC_DEFAULT_FLOOR, arena, err)
              : NULL;
    GecJudgements sentences;
    GecCounts counts;
    if (!lines || !gec_scorer_count(job->scorer, lines, count, GEC_STANDARD_BETA, &counts, err) ||
        !gec_scorer_judge(job->scorer, lines, count, GEC_STANDARD_BETA, arena, &sentences, err))
        return false;
    trial->f = gec_f_score(counts, GEC_STANDARD_BETA);
    fprintf(stderr, "shortcuts: %s: F0.5 %.2f on %zu sentences of dev\n", manner.text, 100 * trial->f, count);
    return gec_judgements_statistics(sentences, GEC_STANDARD_BETA, arena, &trial->statistics, err);
}

static bool is_worse(const Trial *trial, const Trial *exact)
{
    return trial->f < exact->f - MAX_LOSS &&
           gec_paired_p_value(&trial->statistics, &exact->statistics, RESAMPLING) < SIGNIFICANCE;
}

static bool take_sample(Job *job, size_t count, GecError *err)
{
    const GecRun *run = job->context->run;
    GecScorerOptions scoring = gec_run_dev_scoring(run);
    gec_scorer_close(job->scorer);
    job->scorer = NULL;
    return gec_sample_dev(run, count, job->context->arena, &job->gold, &job->sources, err) &&
           (job->scorer = gec_scorer_open(&job->gold, &scoring, err));
}

static bool try_on_sample(void *context, GecDecodeSettings decode, bool *loses, GecError *err)
{
    Job *job = context;
    Trial trial = {.decode = decode};
    if (!try_decoding(job, &trial, err))
        return false;
    *loses = is_worse(&trial, &job->exact);
    if (!*loses)
        job->kept = trial;
    return true;
}

static bool retry_int8(void *context, GecDecodeSettings decode, bool *loses, GecError *err)
{
    Job *job = context;
    Trial unrounded = {.decode = job->kept.decode}, rounded = {.decode = decode};
    if (!take_sample(job, MAX_RETRIAL_SENTENCES, err) || !try_decoding(job, &unrounded, err) ||
        !try_decoding(job, &rounded, err) || !take_sample(job, MAX_SENTENCES, err))
        return false;
    *loses = is_worse(&rounded, &unrounded);
    if (*loses)
        return true;
    job->kept.decode = decode;
    return try_decoding(job, &job->kept, err);
}

static bool run_shortcuts(GecStageContext *context, void *result, GecError *err)
{
    const GecRun *run = context->run;
    Job job = {.context = context, .exact.decode = gec_run_decode_settings(run, (GecDecodeSettings){0})};
    GecShortcutJudge judge = {try_on_sample, retry_int8, &job};
    GecDecodeSettings chosen = job.exact.decode;
    bool ok = take_sample(&job, MAX_SENTENCES, err) && try_decoding(&job, &job.exact, err);
    job.kept = job.exact;
    ok = ok && gec_choose_shortcuts(&judge, job.exact.decode, gec_run_fastest_decoding(run), &chosen, err) &&
         open_models(&job, chosen, err) && gec_run_save_policy(run, &job.models, err);
    *(Result *)result = (Result){(int64_t)job.gold.blocks.count,
                                 chosen.shortlist,
                                 chosen.margin,
                                 chosen.int8,
                                 job.kept.f,
                                 job.exact.f};
    gec_ensemble_close(&job.models);
    gec_scorer_close(job.scorer);
    return ok;
}

static bool is_enabled(const GecStageContext *context)
{
    return gec_run_tries_int8(context->run) || gec_run_tries_pruning(context->run);
}

static GecCost estimate(const GecStageContext *context)
{
    const GecM2 *dev = &context->run->data->dev_gold;
    GecCost cost = gec_exact_decoding_cost(context->run, dev);
    cost.flops += gec_decoding_cost(context->run, dev, 1).flops;
    cost.flops *= fmin(1, MAX_SENTENCES / (double)dev->blocks.count);
    return cost;
}

const GecStage gec_stage_shortcuts = {
    .name = "shortcuts",
    .reads = GEC_NAMES(GEC_ROUNDS, "ensemble"),
    .keys = GEC_NAMES(GEC_DECODE_KEYS, "sweep.metric"),
    .is_enabled = is_enabled,
    .estimate = estimate,
    GEC_RESULT(Result, FIELDS),
    .run = run_shortcuts,
};
