// Finds the fastest decoding that dev shows no loss for, and stores it in the model.
#include "pipeline/stage.h"

#include <math.h>

#include "pipeline/stages/common/decoding.h"
#include "pipeline/stages/common/scoring.h"
#include "pipeline/stages/common/trained_model.h"
#include "pipeline/stages/common/validation.h"
#include "score/resample.h"

enum { MAX_SENTENCES = 1000, WIDENING = 4 };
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
    GecStageContext *context;
    GecM2 gold;
    const char **sources;
    GecScorer *scorer;
    GecEnsemble models; // as the last trial had them
} Job;

typedef struct {
    GecDecodeSettings decode;
    GecStatistics statistics;
    double f;
} Trial;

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

static bool loses(const Trial *trial, const Trial *exact)
{
    return trial->f < exact->f - MAX_LOSS &&
           gec_paired_p_value(&trial->statistics, &exact->statistics, RESAMPLING) < SIGNIFICANCE;
}

// Fastest first. The last trial has no shortcut, and so cannot lose.
static bool choose(Job *job, const Trial *exact, Trial *chosen, GecError *err)
{
    GecDecodeSettings fastest = gec_run_fastest_decoding(job->context->run);
    const double margins[] = {fastest.margin, WIDENING * fastest.margin, 0};
    for (int int8 = fastest.int8; int8 >= exact->decode.int8; int8--)
        for (size_t i = 0; i < (fastest.margin > 0 ? GEC_COUNT(margins) : 1); i++) {
            *chosen = (Trial){.decode = fastest};
            chosen->decode.int8 = int8;
            chosen->decode.margin = margins[i];
            chosen->decode.shortlist = i ? 0 : fastest.shortlist;
            if (!try_decoding(job, chosen, err))
                return false;
            if (!loses(chosen, exact))
                return true;
        }
    return true;
}

static bool run_shortcuts(GecStageContext *context, void *result, GecError *err)
{
    const GecRun *run = context->run;
    GecScorerOptions scoring = gec_run_dev_scoring(run);
    Job job = {.context = context};
    Trial exact = {.decode = gec_run_decode_settings(run, (GecDecodeSettings){0})}, chosen = exact;
    bool ok = gec_sample_dev(run, MAX_SENTENCES, context->arena, &job.gold, &job.sources, err) &&
              (job.scorer = gec_scorer_open(&job.gold, &scoring, err)) && try_decoding(&job, &exact, err) &&
              choose(&job, &exact, &chosen, err) && gec_run_save_policy(run, &job.models, err);
    *(Result *)result = (Result){(int64_t)job.gold.blocks.count,
                                 chosen.decode.shortlist,
                                 chosen.decode.margin,
                                 chosen.decode.int8,
                                 chosen.f,
                                 exact.f};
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
