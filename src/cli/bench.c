#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "backend/device.h"
#include "base/json.h"
#include "cli/commands.h"
#include "cli/model_flags.h"
#include "infer/search.h"
#include "nn/sizes.h"
#include "train/trainer.h"
#include "train/workload.h"

enum { GED_BATCH = 32, BEAM = 5 };

typedef struct {
    const char *device, *lengths;
    int threads, arch, mode, vocab, max_tokens, steps, batch, sentences;
    bool fuse;
} Options;

typedef struct {
    Options options;
    GecArena *arena;
    GecLengths lengths;
    GecCorrector models; // with random weights
} Bench;

static bool make_bert(Bench *bench, GecBertHead head, GecError *err)
{
    GecBert *bert = bench->models.bert = gec_bert_new(bench->models.device, &gec_bert_base_cased, head, err);
    return bert &&
           gec_weights_randomise(gec_bert_weights(bert), gec_weights_first(gec_bert_weights(bert)), 1, err);
}

static bool make_corrector(Bench *bench, GecError *err)
{
    GecTransformerShape shape = gec_transformer_sized(bench->options.arch);
    shape.n_pieces = bench->options.vocab;
    shape.bert_width = bench->options.fuse ? gec_bert_base_cased.width : 0;
    return (!bench->options.fuse || make_bert(bench, GEC_BERT_NO_HEAD, err)) &&
           (bench->models.transformer = gec_transformer_new(bench->models.device, &shape, err)) &&
           gec_transformer_initialise(bench->models.transformer, 2, err);
}

static bool update_on(GecTrainer *trainer, size_t n_batches, int *n_updates, GecTrainerReading *reading,
                      GecError *err)
{
    for (size_t i = 0; i < n_batches; i++)
        if (!gec_trainer_update(
                trainer, (GecUpdate){.number = ++*n_updates, .lr = 3e-5, .first_batch = i, .n_batches = 1},
                err))
            return false;
    return gec_trainer_read(trainer, reading, err) &&
           (reading->is_finite || gec_fail(err, "the loss is not finite"));
}

// As the baseline does, a CPU warms up on one batch and a GPU on all of them.
static json_t *time_training(Bench *bench, GecTask *task, float clip_norm, const char *rate_key,
                             GecError *err)
{
    GecTrainerSettings settings = {.beta1 = 0.9f, .beta2 = 0.98f, .clip_norm = clip_norm};
    GecTrainer *trainer = task ? gec_trainer_new(task, settings, err) : NULL;
    if (!trainer)
        return NULL;
    size_t n_batches = task->n_train_batches;
    int n_updates = 0;
    GecTrainerReading reading;
    bool ok = update_on(trainer, bench->models.device->is_gpu ? n_batches : 1, &n_updates, &reading, err);
    double start = gec_clock_seconds();
    ok = ok && update_on(trainer, n_batches, &n_updates, &reading, err);
    double seconds = gec_clock_seconds() - start;
    gec_trainer_free(trainer);
    if (!ok)
        return NULL;
    return gec_json_made(json_pack("{sI sf sI}", rate_key,
                                   (json_int_t)llround((double)reading.n_labels / seconds), "ms_per_step",
                                   round(1e5 * seconds / (double)n_batches) / 100, "tokens",
                                   (json_int_t)reading.n_labels),
                         err);
}

static json_t *bench_train(Bench *bench, GecError *err)
{
    const Options *options = &bench->options;
    GecCorrectionSpec spec = {.noise = {.dropout = 0.3f, .drop_net = 0.3f}, .smoothing = 0.1f};
    if (!make_corrector(bench, err) ||
        !gec_workload_pairs(bench->lengths, options->vocab, options->max_tokens, options->steps, bench->arena,
                            &spec.train, err))
        return NULL;
    spec.model = bench->models.transformer;
    spec.bert = bench->models.bert;
    return time_training(bench, gec_correction_task(&spec, bench->arena, err), 0.1f, "target_tokens_per_s",
                         err);
}

static json_t *bench_ged(Bench *bench, GecError *err)
{
    GecTuningSpec spec = {.head = GEC_BERT_GED_HEAD, .batch_sentences = GED_BATCH, .dropout = 0.1f};
    if (!make_bert(bench, spec.head, err) ||
        !gec_workload_labelled(bench->lengths, GED_BATCH, bench->options.steps, bench->arena, &spec.train,
                               err))
        return NULL;
    spec.bert = bench->models.bert;
    return time_training(bench, gec_tuning_task(&spec, bench->arena, err), 1, "tokens_per_s", err);
}

static json_t *bench_decode(Bench *bench, GecError *err)
{
    const Options *options = &bench->options;
    int n_sentences = options->sentences;
    const GecCorrector *corrector = &bench->models;
    const GecExample *sources =
        gec_workload_sources(bench->lengths, options->vocab, n_sentences, bench->arena, err);
    int *lengths = sources ? GEC_NEW(bench->arena, int, n_sentences, err) : NULL;
    GecPredictor *predictor =
        lengths && make_corrector(bench, err) ? gec_predictor_new(&corrector, 1, err) : NULL;
    if (!predictor)
        return NULL;
    for (int i = 0; i < n_sentences; i++)
        lengths[i] = sources[i].source.count;
    GecSearch search = {.decode = {.beam = BEAM,
                                   .apd_max_gram = 3,
                                   .length_penalty = 1,
                                   .max_length_a = 1,
                                   .max_length_b = 1},
                        .lambdas = &(double){1},
                        .n_lambdas = 1,
                        .batch = options->batch};
    bool ok = gec_search(predictor, &search, sources, GEC_MIN(options->batch, n_sentences), lengths,
                         bench->arena, err);
    double start = gec_clock_seconds();
    ok = ok && gec_search(predictor, &search, sources, n_sentences, lengths, bench->arena, err);
    double rate = n_sentences / (gec_clock_seconds() - start);
    gec_predictor_free(predictor);
    return ok ? gec_json_made(json_pack("{sf}", "sentences_per_s", round(100 * rate) / 100), err) : NULL;
}

static bool print_figures(const Bench *bench, const char *job, json_t *figures, GecError *err)
{
    static const char *const ARCHS[] = {"small", "base", "big"};
    const Options *options = &bench->options;
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    figures = gec_json_merged(
        figures, json_pack("{ss ss sb ss si si si si si ss ss sI}", "job", job, "arch", ARCHS[options->arch],
                           "fuse", options->fuse, "mode", "eager", "vocab", options->vocab, "max_tokens",
                           options->max_tokens, "steps", options->steps, "batch", options->batch, "sentences",
                           options->sentences, "host", bench->models.device->description, "gectrain",
                           GEC_VERSION, "peak_host_mb", (json_int_t)usage.ru_maxrss / 1024));
    if (!gec_json_made(figures, err))
        return false;
    json_dumpf(figures, stdout, JSON_REAL_PRECISION(15));
    printf("\n");
    json_decref(figures);
    return true;
}

static bool run(const void *flags, GecArgList operands, GecArena *arena, GecError *err)
{
    const char *job = operands.items[0];
    json_t *(*measure)(Bench *, GecError *) = strcmp(job, "train") == 0    ? bench_train
                                              : strcmp(job, "ged") == 0    ? bench_ged
                                              : strcmp(job, "decode") == 0 ? bench_decode
                                                                           : NULL;
    if (!measure)
        return gec_fail_usage(err, "expected train, ged or decode, not '%s'", job);
    Bench bench = {.options = *(const Options *)flags, .arena = arena};
    Options *options = &bench.options;
    GecDevice *device = bench.models.device = gec_device_open(options->device, options->threads, err);
    if (!device)
        return false;
    if (!options->steps)
        options->steps = device->is_gpu ? 60 : 3;
    if (!options->sentences)
        options->sentences = device->is_gpu ? 1000 : 128;
    json_t *figures =
        gec_lengths_read(options->lengths, arena, &bench.lengths, err) ? measure(&bench, err) : NULL;
    bool ok = figures && print_figures(&bench, job, figures, err);
    gec_transformer_free(bench.models.transformer);
    gec_bert_free(bench.models.bert);
    gec_device_close(device);
    return ok;
}

static const GecFlag FLAGS[] = {
    {"--arch", FLAG_CHOICE, offsetof(Options, arch), "small|base|big", .initial = "big",
     .help = "The Transformer's size"},
    {"--fuse", FLAG_BOOL, offsetof(Options, fuse),
     .help = "Fuse a frozen BERT-base, whose output is not cached"},
    {"--mode", FLAG_CHOICE, offsetof(Options, mode), "eager", .initial = "eager",
     .help = "Ops are launched one by one"},
    {"--vocab", FLAG_INT, offsetof(Options, vocab), "N", .initial = "8000", .min = 16,
     .max = GEC_MAX_VOCABULARY, .help = "Pieces in the vocabulary"},
    {"--max-tokens", FLAG_INT, offsetof(Options, max_tokens), "N", .initial = "4096", .min = 1,
     .max = 1 << 20, .help = "Padded tokens in a training batch"},
    {"--steps", FLAG_INT, offsetof(Options, steps), "N", .min = 1, .max = 1 << 16,
     .help = "Updates to time (default: 3, or 60 on a GPU)"},
    {"--batch", FLAG_INT, offsetof(Options, batch), "N", .initial = "64", .min = 1, .max = 1 << 16,
     .help = "Sentences decoded together"},
    {"--sentences", FLAG_INT, offsetof(Options, sentences), "N", .min = 1, .max = 1 << 24,
     .help = "Sentences to decode (default: 128, or 1000 on a GPU)"},
    {"--lengths", FLAG_TEXT, offsetof(Options, lengths), "FILE",
     .help = "Source and target lengths, a pair a line (default: made up, with a mean of 24)"},
    GEC_MODEL_FLAGS(Options),
    {0},
};

const GecCommand gec_command_bench = {
    .name = "bench",
    .operands = "train|ged|decode",
    .summary = "Times training or decoding on random weights, and prints a line of JSON",
    .details =
        "It runs the code that real runs use. Decoding has beam 5, and each output is as long as its source.",
    .min_operands = 1,
    .max_operands = 1,
    .flags = FLAGS,
    .options_bytes = sizeof(Options),
    .run = run,
};
