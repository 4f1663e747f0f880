#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "backend/cpu/cpu.h"
#include "base/progress.h"
#include "cli/bench/bench.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "nn/sizes.h"
#include "train/trainer.h"

enum { GED_BATCH = 32 };

static bool make_bert(GecBench *bench, GecBertHead head, GecError *err)
{
    GecBert *bert = bench->models.bert = gec_bert_new(bench->models.device, &gec_bert_base_cased, head, err);
    return bert &&
           gec_weights_randomise(gec_bert_weights(bert), gec_weights_first(gec_bert_weights(bert)), 1, err);
}

bool gec_bench_make_corrector(GecBench *bench, GecError *err)
{
    GecTransformerShape shape = gec_transformer_sized(bench->options.arch);
    shape.vocab_size = bench->options.vocab;
    shape.bert_width = bench->options.fuse ? gec_bert_base_cased.width : 0;
    return (!bench->options.fuse || make_bert(bench, GEC_BERT_NO_HEAD, err)) &&
           (bench->models.transformer = gec_transformer_new(bench->models.device, &shape, err)) &&
           gec_transformer_initialise(bench->models.transformer, 2, err);
}

void gec_bench_start(GecBench *bench)
{
    if (bench->is_on_cpu)
        gec_cpu_meter(bench->models.device, &bench->meter);
    bench->seconds = -gec_clock_seconds();
}

void gec_bench_stop(GecBench *bench)
{
    bench->seconds += gec_clock_seconds();
    if (bench->is_on_cpu)
        gec_cpu_meter(bench->models.device, NULL);
}

static bool update_on(GecTrainer *trainer, size_t n_batches, int *n_updates, GecTrainerMetrics *metrics,
                      GecError *err)
{
    for (size_t i = 0; i < n_batches; i++)
        if (!gec_trainer_update(
                trainer, (GecUpdate){.number = ++*n_updates, .lr = 3e-5, .first_batch = i, .n_batches = 1},
                err))
            return false;
    return gec_trainer_metrics(trainer, metrics, err) &&
           (metrics->is_finite || gec_fail(err, "the loss is not finite"));
}

// As the baseline does, a CPU warms up on one batch and a GPU on all of them.
static json_t *time_training(GecBench *bench, GecTask *task, float clip_norm, const char *rate_key,
                             GecError *err)
{
    GecTrainerSettings settings = {.beta1 = 0.9f, .beta2 = 0.98f, .clip_norm = clip_norm};
    GecTrainer *trainer = task ? gec_trainer_new(task, settings, err) : NULL;
    if (!trainer)
        return NULL;
    GecDevice *device = bench->models.device;
    size_t n_batches = task->n_train_batches, n_trained = 0;
    for (const GecParam *param = task->first_trained; param; param = param->next)
        n_trained += gec_param_count(param);
    int n_updates = 0;
    GecTrainerMetrics metrics;
    bool ok = update_on(trainer, device->is_gpu ? n_batches : 1, &n_updates, &metrics, err);
    device->product_flops = 0;
    gec_bench_start(bench);
    ok = ok && update_on(trainer, n_batches, &n_updates, &metrics, err);
    gec_bench_stop(bench);
    double seconds = bench->seconds;
    gec_trainer_free(trainer);
    if (!ok)
        return NULL;
    json_t *figures = json_pack(
        "{sI sf sI sf sI}", rate_key, (json_int_t)llround((double)metrics.n_labels / seconds), "ms_per_step",
        round(1e5 * seconds / (double)n_batches) / 100, "tokens", (json_int_t)metrics.n_labels, "loss",
        metrics.loss, "trained_weights", (json_int_t)n_trained);
    if (device->is_gpu)
        figures = gec_json_merged(figures, json_pack("{sf sI}", "product_gflop_per_step",
                                                     1e-9 * device->product_flops / (double)n_batches,
                                                     "slow_products", (json_int_t)device->n_slow_products));
    return gec_json_made(figures, err);
}

static json_t *bench_train(GecBench *bench, GecError *err)
{
    const GecBenchOptions *options = &bench->options;
    GecCorrectionSpec spec = {.dropouts = {.dropout = 0.3f, .drop_net = 0.3f}, .smoothing = 0.1f};
    if (!gec_bench_make_corrector(bench, err) ||
        !gec_workload_pairs(bench->lengths, options->vocab, options->max_tokens, options->steps, bench->arena,
                            &spec.train, err))
        return NULL;
    spec.model = bench->models.transformer;
    spec.bert = bench->models.bert;
    return time_training(bench, gec_correction_task(&spec, bench->arena, err), 0.1f, "target_tokens_per_s",
                         err);
}

static json_t *bench_ged(GecBench *bench, GecError *err)
{
    GecTuningSpec spec = {.head = GEC_BERT_GED_HEAD, .batch_sentences = GED_BATCH, .dropout = 0.1f};
    if (!make_bert(bench, spec.head, err) ||
        !gec_workload_labelled(bench->lengths, GED_BATCH, bench->options.steps, bench->arena, &spec.train,
                               err))
        return NULL;
    spec.bert = bench->models.bert;
    return time_training(bench, gec_tuning_task(&spec, bench->arena, err), 1, "tokens_per_s", err);
}

static double share(double part, double whole)
{
    return round(1000 * part / whole) / 1000;
}

// Where the timed work went. Measuring sgemm's peak takes memory, so it comes after that is read.
static json_t *metered_figures(const GecBench *bench)
{
    const GecMeter *meter = &bench->meter;
    json_t *by_op = json_object();
    for (int i = 0; by_op && i < GEC_METERED_OPS; i++) {
        if (meter->ops[i].seconds > 0 &&
            json_object_set_new(by_op, meter->ops[i].name,
                                json_real(share(meter->ops[i].seconds, bench->seconds))))
            json_decrefp(&by_op);
    }
    const char *kernels = gec_cpu_describe().better_blas_kernels;
    if (kernels)
        fprintf(stderr, "gectrain: sgemm's peak is understated; set OPENBLAS_CORETYPE=%s\n", kernels);
    double peak = gec_cpu_sgemm_peak(bench->models.device);
    json_t *figures = json_pack("{sf sf sf so}", "share_in_products",
                                share(meter->ops[GEC_METERED_matmul].seconds, bench->seconds),
                                "share_at_sgemm_peak", share(meter->product_flops, peak * bench->seconds),
                                "sgemm_peak_gflops", round(peak / 1e9), "share_by_op", by_op);
    return gec_json_with_text(figures, "better_blas_kernels", kernels);
}

static bool print_figures(const GecBench *bench, const char *job, json_t *figures, GecError *err)
{
    static const char *const ARCHS[] = {"small", "base", "big"};
    const GecBenchOptions *options = &bench->options;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    figures = gec_json_merged(
        figures, json_pack("{ss ss sb si si si si si ss ss sI}", "job", job, "arch", ARCHS[options->arch],
                           "fuse", options->fuse, "vocab", options->vocab, "max_tokens", options->max_tokens,
                           "steps", options->steps, "batch", options->batch, "sentences", options->sentences,
                           "host", bench->models.device->description, "gectrain", GEC_VERSION, "peak_host_mb",
                           (json_int_t)usage.ru_maxrss / 1024));
    const char *precision =
        options->int8 ? "int8" : gec_product_type_names[bench->models.device->product_type];
    figures = gec_json_merged(figures, json_pack("{ss}", "precision", precision));
    if (bench->is_on_cpu)
        figures = gec_json_merged(figures, metered_figures(bench));
    bool ok = gec_json_made(figures, err) && gec_json_dump(stdout, figures, JSON_REAL_PRECISION(15), err);
    json_decref(figures);
    return ok;
}

static bool run(const void *flags, GecTextList operands, GecArena *arena, GecError *err)
{
    const char *job = operands.items[0];
    json_t *(*measure)(GecBench *, GecError *) = strcmp(job, "train") == 0    ? bench_train
                                                 : strcmp(job, "ged") == 0    ? bench_ged
                                                 : strcmp(job, "decode") == 0 ? gec_bench_decode
                                                 : strcmp(job, "apd") == 0    ? gec_bench_apd
                                                                              : NULL;
    if (!measure)
        return gec_fail_usage(err, "expected train, ged, decode or apd, not '%s'", job);
    GecBench bench = {.options = *(const GecBenchOptions *)flags, .arena = arena};
    GecBenchOptions *options = &bench.options;
    bool trains = measure == bench_train || measure == bench_ged;
    bool is_auto = options->precision == GEC_N_PRODUCT_TYPES;
    if (trains ? options->int8 : options->precision != GEC_IN_FP32 && !is_auto)
        return gec_fail_usage(err, "--int8 is for decoding, and --precision for training");
    GecDevice *device = bench.models.device =
        gec_device_open(gec_device_choice(options->device, options->int8), options->threads, err);
    if (!device)
        return false;
    bench.is_on_cpu = !device->is_gpu && strcmp(options->device, "reference") != 0;
    if (!options->steps)
        options->steps = device->is_gpu ? 60 : 3;
    if (!options->sentences)
        options->sentences = device->is_gpu ? 1000 : 128;
    GecProductType type = is_auto ? device->fastest_product_type : (GecProductType)options->precision;
    bool is_ready = (!trains || gec_device_use_product_type(device, type, err)) &&
                    gec_lengths_read(options->lengths, arena, &bench.lengths, err);
    json_t *figures = is_ready ? measure(&bench, err) : NULL;
    bool ok = figures && print_figures(&bench, job, figures, err);
    gec_transformer_free(bench.models.transformer);
    gec_bert_free(bench.models.bert);
    gec_device_close(device);
    return ok;
}

static const GecOption FLAGS[] = {
    {"--arch", offsetof(GecBenchOptions, arch), OPTION_CHOICE, "big", "The Transformer's size",
     .value = "small|base|big"},
    {"--fuse", offsetof(GecBenchOptions, fuse), OPTION_BOOL,
     .help = "Fuse a frozen BERT-base, whose output is not cached"},
    {"--precision", offsetof(GecBenchOptions, precision), OPTION_CHOICE, "auto",
     "Of a CPU's matrix products in training, as run.precision", .value = "fp32|bf16|int16|auto"},
    GEC_INT8_FLAG(GecBenchOptions),
    {"--vocab", offsetof(GecBenchOptions, vocab), OPTION_INT, "8000", "Pieces in the vocabulary",
     .value = "N", .min = 16, .max = GEC_MAX_VOCABULARY},
    {"--max-tokens", offsetof(GecBenchOptions, max_tokens), OPTION_INT, "4096",
     "Padded tokens in a training batch", .value = "N", .min = 1, .max = 1 << 20},
    {"--steps", offsetof(GecBenchOptions, steps), OPTION_INT, NULL,
     "Updates to time (default: 3, or 60 on a GPU)", .value = "N", .min = 1, .max = 1 << 16},
    {"--batch", offsetof(GecBenchOptions, batch), OPTION_INT, "64", "Sentences decoded together",
     .value = "N", .min = 1, .max = 1 << 16},
    {"--sentences", offsetof(GecBenchOptions, sentences), OPTION_INT, NULL,
     "Sentences to decode (default: 128, or 1000 on a GPU)", .value = "N", .min = 1, .max = 1 << 24},
    {"--lengths", offsetof(GecBenchOptions, lengths), OPTION_TEXT, NULL,
     "Source and target lengths, a pair a line (default: made up, with a mean of 24)", .value = "FILE"},
    GEC_MODEL_FLAGS(GecBenchOptions),
    {0},
};

const GecCommand gec_command_bench = {
    .name = "bench",
    .operands = "train|ged|decode|apd",
    .summary = "Times training or decoding on random weights, and prints a line of JSON",
    .details = "It runs the code that real runs use. Decoding has beam 5, and each output is as long as its "
               "source.\n"
               "apd gives the share of such a search that Align-and-Predict Decoding adds.",
    .min_operands = 1,
    .max_operands = 1,
    .flags = FLAGS,
    .options_bytes = sizeof(GecBenchOptions),
    .run = run,
};
