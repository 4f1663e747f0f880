// Chooses λ on the dev set, and scores the test set at the balanced choice.
#include "train/pipeline/stages.h"

#include <string.h>

#include "infer/correct.h"
#include "infer/sweep.h"

enum { N_EXAMPLES = 12, MAX_EXAMPLE_WORDS = 30 };

static GecPredictor *open_predictor(GecRun *run, GecError *err)
{
    const GecCorrector *corrector = gec_run_corrector(run, err);
    return corrector ? gec_predictor_new(&corrector, 1, err) : NULL;
}

static void print_score(const char *stage, const char *what, double lambda, GecCounts counts)
{
    fprintf(stderr, "%s: %-9s lambda %.2f: precision %.1f, recall %.1f, F0.5 %.1f\n", stage, what, lambda,
            100 * gec_precision(counts), 100 * gec_recall(counts),
            100 * gec_f_score(counts, GEC_STANDARD_BETA));
}

static bool is_worth_showing(const GecSweep *sweep, const GecM2 *gold, size_t line)
{
    return gold->blocks.items[line].source.count <= MAX_EXAMPLE_WORDS &&
           strcmp(sweep->points[sweep->recall].lines[line], sweep->sources[line]) != 0;
}

// Evenly spaced among the short sentences that the model changes, whether it is right or not.
static json_t *choose_examples(const GecRun *run, const GecSweep *sweep, GecArena *arena, GecError *err)
{
    const GecM2 *gold = &run->dev_gold;
    size_t n_candidates = 0, n_seen = 0;
    for (size_t line = 0; line < sweep->n_lines; line++)
        n_candidates += is_worth_showing(sweep, gold, line);
    size_t spacing = n_candidates / N_EXAMPLES + 1;
    json_t *examples = gec_json_made(json_array(), err);
    bool ok = examples;
    for (size_t line = 0; ok && line < sweep->n_lines; line++) {
        if (!is_worth_showing(sweep, gold, line) || n_seen++ % spacing)
            continue;
        GecWords words;
        const char *reference;
        ok = gec_m2_apply(&gold->blocks.items[line], run->config->data.annotator, gold->name, arena, &words,
                          err) &&
             (reference = gec_words_join(words, arena, err)) &&
             (json_array_append_new(
                  examples, json_pack("{ss ss ss ss ss}", "source", sweep->sources[line], "reference",
                                      reference, "precision", sweep->points[sweep->precision].lines[line],
                                      "balance", sweep->points[sweep->balance].lines[line], "recall",
                                      sweep->points[sweep->recall].lines[line])) == 0 ||
              gec_fail(err, "out of memory"));
    }
    if (ok)
        return examples;
    json_decref(examples);
    return NULL;
}

static json_t *run_sweep(GecRun *run, GecArena *arena, GecError *err)
{
    GecPredictor *predictor = open_predictor(run, err);
    GecSweepOptions options = {.decode = gec_run_decode_settings(run),
                               .scoring = gec_run_scoring(&run->dev_gold, run->config->sweep.metric),
                               .batch = run->config->decode.batch,
                               .progress = gec_progress_start("sweep", "pieces", 0)};
    const GecSweep *sweep = predictor ? gec_sweep(predictor, &run->dev_gold, &options, arena, err) : NULL;
    gec_progress_end(options.progress);
    gec_predictor_free(predictor);
    if (!sweep)
        return NULL;
    const GecSweepPoint *points = sweep->points;
    print_score("sweep", "plain", 1, points[GEC_PLAIN_POINT].counts);
    print_score("sweep", "precision", points[sweep->precision].lambda, points[sweep->precision].counts);
    print_score("sweep", "balance", points[sweep->balance].lambda, points[sweep->balance].counts);
    print_score("sweep", "recall", points[sweep->recall].lambda, points[sweep->recall].counts);

    run->corrector->lambdas = gec_sweep_lambdas(sweep);
    run->corrector->is_swept = true;
    json_t *examples = gec_run_save_corrector(run, err) ? choose_examples(run, sweep, arena, err) : NULL;
    if (!examples)
        return NULL;
    json_t *figures =
        gec_json_merged(json_pack("{ss}", "gold", run->dev_gold.name), gec_sweep_json(sweep, err));
    return gec_json_made(json_pack("{so so}", "sweep", figures, "examples", examples), err);
}

static bool count_test_edits(GecRun *run, GecPredictor *predictor, double lambda, GecArena *arena,
                             GecCounts *counts, GecError *err)
{
    const GecM2 *gold = &run->test_gold;
    size_t n_lines = gold->blocks.count;
    const char **lines = GEC_NEW(arena, const char *, n_lines, err);
    bool ok = lines;
    for (size_t i = 0; ok && i < n_lines; i++)
        ok = (lines[i] = gec_words_join(gold->blocks.items[i].source, arena, err));
    GecSearch search = {.decode = gec_run_decode_settings(run),
                        .lambdas = &lambda,
                        .n_lambdas = 1,
                        .batch = run->config->decode.batch,
                        .progress = gec_progress_start("eval", "pieces", 0)};
    const GecCorrections *corrections =
        ok ? gec_correct_lines(predictor, &search, lines, n_lines, arena, err) : NULL;
    gec_progress_end(search.progress);
    if (!corrections)
        return false;
    for (size_t i = 0; i < n_lines; i++)
        lines[i] = corrections[i].items[0].text;
    GecScorerOptions options = gec_run_scoring(gold, run->config->eval.metric);
    GecScorer *scorer = gec_scorer_open(gold, &options, err);
    ok = scorer && gec_scorer_count(scorer, lines, n_lines, GEC_STANDARD_BETA, counts, err);
    gec_scorer_close(scorer);
    return ok;
}

static json_t *run_eval(GecRun *run, GecArena *arena, GecError *err)
{
    GecCounts counts;
    GecPredictor *predictor = open_predictor(run, err);
    double lambda = predictor ? run->corrector->lambdas.balance : 1;
    bool ok = predictor && count_test_edits(run, predictor, lambda, arena, &counts, err);
    gec_predictor_free(predictor);
    if (!ok)
        return NULL;
    print_score("eval", "test", lambda, counts);
    json_t *about =
        json_pack("{ss ss sf}", "metric", run->config->eval.metric == CONFIG_METRIC_M2 ? "m2" : "errant",
                  "gold", run->test_gold.name, "lambda", lambda);
    return gec_json_made(
        json_pack("{so}", "test", gec_json_merged(about, gec_counts_json(counts, GEC_STANDARD_BETA))), err);
}

static bool has_sweep(const GecRun *run)
{
    return run->config->sweep.enabled;
}

static GecCost estimate_sweep(const GecRun *run)
{
    return gec_decoding_cost(run, &run->dev_gold, GEC_N_SWEEP_POINTS);
}

static bool has_eval(const GecRun *run)
{
    return run->test_gold.blocks.count;
}

static GecCost estimate_eval(const GecRun *run)
{
    return gec_decoding_cost(run, &run->test_gold, 1);
}

#define DECODE_KEYS                                                                                          \
    "decode.beam", "decode.apd_max_gram", "decode.length_penalty", "decode.max_length_a",                    \
        "decode.max_length_b"

const GecStage gec_stage_sweep = {
    .name = "sweep",
    .keys = (const char *const[]){DECODE_KEYS, "sweep.", NULL},
    .is_enabled = has_sweep,
    .estimate = estimate_sweep,
    .run = run_sweep,
};

const GecStage gec_stage_eval = {
    .name = "eval",
    .keys = (const char *const[]){DECODE_KEYS, "eval.", NULL},
    .is_enabled = has_eval,
    .estimate = estimate_eval,
    .run = run_eval,
};
