#include <math.h>

#include "base/progress.h"
#include "cli/bench/bench.h"
#include "infer/model.h"
#include "infer/search/search.h"

enum { BEAM = 5, APD_ROUNDS = 3 };

// A search whose outputs are as long as their sources.
typedef struct {
    GecPredictor *predictor;
    const GecExample *sources;
    int *lengths;
} Job;

static bool search(const GecBench *bench, const Job *job, double lambda, int n_sentences, GecError *err)
{
    GecSearch search = {
        {.beam = BEAM, .apd_max_gram = 3, .length_penalty = 1}, &lambda, 1, .batch = bench->options.batch};
    return gec_search(job->predictor, &search, job->sources, n_sentences, job->lengths, bench->arena, err);
}

// As in training, a CPU warms up on one batch and a GPU on all. The predictor is to be freed even after a
// failure.
static bool warm_up(GecBench *bench, Job *job, GecError *err)
{
    const GecBenchOptions *options = &bench->options;
    const GecSeq2Seq *seq2seq = &bench->models;
    if (!(job->sources =
              gec_workload_sources(bench->lengths, options->vocab, options->sentences, bench->arena, err)) ||
        !(job->lengths = GEC_NEW(bench->arena, int, options->sentences, err)))
        return false;
    for (int i = 0; i < options->sentences; i++)
        job->lengths[i] = job->sources[i].source.count;
    return gec_bench_make_corrector(bench, err) &&
           gec_model_prepack(&(GecModel){.seq2seq = bench->models}, options->int8, err) &&
           (job->predictor = gec_predictor_new(&seq2seq, 1, err)) &&
           search(bench, job, 1,
                  seq2seq->device->is_gpu ? options->sentences : GEC_MIN(options->batch, options->sentences),
                  err);
}

json_t *gec_bench_decode(GecBench *bench, GecError *err)
{
    Job job = {0};
    bool ok = warm_up(bench, &job, err);
    gec_bench_start(bench);
    ok = ok && search(bench, &job, 1, bench->options.sentences, err);
    gec_bench_stop(bench);
    gec_predictor_free(job.predictor);
    double rate = bench->options.sentences / bench->seconds;
    return ok ? gec_json_made(json_pack("{sf}", "sentences_per_s", round(100 * rate) / 100), err) : NULL;
}

// Passes calls on to a predictor, and adds up the time that they take.
typedef struct {
    GecPredictor base, *timed;
    double seconds;
} Stopwatch;

static bool timed_set_batch(GecPredictor *predictor, const GecDecoderBatch *group, GecError *err)
{
    Stopwatch *watch = (Stopwatch *)predictor;
    double start = gec_clock_seconds();
    bool ok = watch->timed->set_batch(watch->timed, group, err);
    watch->seconds += gec_clock_seconds() - start;
    return ok;
}

static bool timed_predict(GecPredictor *predictor, const GecPrediction *prediction, GecError *err)
{
    Stopwatch *watch = (Stopwatch *)predictor;
    double start = gec_clock_seconds();
    bool ok = watch->timed->predict(watch->timed, prediction, err);
    watch->seconds += gec_clock_seconds() - start;
    return ok;
}

// λ = 1 aligns nothing. The next number after 1 takes the whole APD step, yet gives the model the same work,
// whose time varies by far more than that step costs. So the two are compared by their time outside the
// model.
json_t *gec_bench_apd(GecBench *bench, GecError *err)
{
    enum { PLAIN, APD };
    Job job = {0};
    if (!warm_up(bench, &job, err)) {
        gec_predictor_free(job.predictor);
        return NULL;
    }
    Stopwatch watch = {*job.predictor, job.predictor, 0};
    watch.base.set_batch = timed_set_batch;
    watch.base.predict = timed_predict;
    job.predictor = &watch.base;
    double whole[] = {INFINITY, INFINITY}, outside[] = {INFINITY, INFINITY};
    bool ok = true;
    gec_bench_start(bench);
    for (int turn = 0; ok && turn < 2 * APD_ROUNDS; turn++) {
        int kind = turn % 2;
        double start = gec_clock_seconds();
        watch.seconds = 0;
        ok = search(bench, &job, kind == APD ? nextafter(1, 2) : 1, bench->options.sentences, err);
        double seconds = gec_clock_seconds() - start;
        whole[kind] = fmin(whole[kind], seconds);
        outside[kind] = fmin(outside[kind], seconds - watch.seconds);
    }
    gec_bench_stop(bench);
    gec_predictor_free(watch.timed);
    return ok ? gec_json_made(json_pack("{sf sf sf sf}", "apd_overhead",
                                        (outside[APD] - outside[PLAIN]) / whole[PLAIN], "share_outside_model",
                                        outside[APD] / whole[APD], "plain_s", whole[PLAIN], "apd_s",
                                        whole[APD]),
                              err)
              : NULL;
}
