// The stages of pseudo-data: the reverse model, a sample of the noise, and pretraining on all of it, or on
// ready-made pairs.

#include <inttypes.h>
#include <string.h>

#include "pipeline/stage_settings.h"
#include "pipeline/stages/common/error_counts.h"
#include "pipeline/stages/common/training.h"
#include "pipeline/stages/distill.h"
#include "pipeline/stages/vocab.h"
#include "train/pseudo/stream.h"

static const char REVERSE_FILE[] = "reverse.h5", SAMPLE_FILE[] = "pseudo.tsv";

// Measured on English, for the plan.
static const double SECONDS_TO_LEARN_A_SENTENCE = 2e-5, SECONDS_TO_TYPE_A_PAIR = 1e-4;
static const double BYTES_TO_LEARN = 1e8;

static double back_translated_share(const GecRun *run)
{
    const double *shares = run->config->pseudo.noise.shares;
    double sum = 0;
    for (int i = 0; i < GEC_N_NOISE_KINDS; i++)
        sum += shares[i];
    return sum > 0 ? shares[GEC_NOISE_BACK_TRANSLATION] / sum : 0;
}

static bool back_translates(const GecRun *run)
{
    return run->data->clean && run->config->pseudo.enabled && back_translated_share(run) > 0;
}

static bool has_reverse(const GecStageContext *context)
{
    return back_translates(context->run);
}

static GecCost estimate_reverse(const GecStageContext *context)
{
    const GecRun *run = context->run;
    const GecTrainSection *section = &run->config->reverse;
    return gec_corrector_cost(run, "reverse", section, gec_training_amount(run, section, run->data->train),
                              true);
}

static bool train_reverse(GecStageContext *context, void *result, GecError *err)
{
    const GecRun *run = context->run;
    GecTraining training = {.section = &run->config->reverse,
                            .is_unfused = true,
                            .is_left_to_right = true,
                            .swaps_sides = true,
                            .pairs = run->data->train};
    return gec_stage_train_corrector(context, &training, result, err);
}

const GecStage gec_stage_reverse = {
    .name = "reverse",
    .output = REVERSE_FILE,
    .reads = GEC_NAMES("vocab"),
    .keys =
        GEC_NAMES("!model.direction", "data.train", "data.drop_unchanged", "reverse.", GEC_CORRECTOR_KEYS),
    .trains = true,
    .is_enabled = has_reverse,
    .estimate = estimate_reverse,
    GEC_RESULT(GecTrainingResult, gec_training_fields),
    .run = train_reverse,
};

// Adds to `cost` the learning of the noise, and the back-translation of the text of `training`. Of each
// training FLOP a third is the forward pass, and over half of that the decoder's, which runs for every beam.
static GecCost add_noise_cost(const GecRun *run, GecCost cost, GecCost training)
{
    size_t n_learnt = GEC_MIN(run->data->train->count, (size_t)GEC_MAX_LEARNT_PAIRS) +
                      GEC_MIN(run->data->clean->n_sentences, GEC_NOISE_SAMPLE);
    cost.host_seconds += SECONDS_TO_LEARN_A_SENTENCE * (double)n_learnt;
    cost.flops += back_translated_share(run) * training.flops * (0.4 + 0.6 * run->config->pseudo.beam) / 3;
    cost.bytes += BYTES_TO_LEARN + (back_translates(run) ? training.bytes / 4 : 0);
    cost.lower = training.lower;
    return cost;
}

static bool prepare(const GecRun *run, GecArena *arena, GecPseudoSpec *spec, GecWords *sample, GecError *err)
{
    const GecConfig *config = run->config;
    int n_threads = gec_run_threads(run);
    *spec = (GecPseudoSpec){
        .text = run->data->clean,
        .generator = {.is_tokenized = config->pseudo.tokenized,
                      .seed = gec_run_key(run, "pseudo", GEC_DRAW_BATCHES)},
        .reverse = {NULL, config->run.device, n_threads, config->pseudo.beam, config->pseudo.beta},
        .window_sentences = config->pseudo.window,
        .max_pieces = config->data.max_pieces,
        .max_tokens = config->pretrain.max_tokens,
        // One thread outruns a CPU's training. A GPU is hungrier, and leaves the cores idle.
        .n_threads = run->env->device->is_gpu ? GEC_MIN(n_threads, GEC_MAX_NOISE_THREADS) : 1};
    GecCleanReader *reader = gec_clean_reader_open(run->data->clean, err);
    GecPairs real;
    bool ok = reader && gec_training_set_sample(run->data->train, GEC_MAX_LEARNT_PAIRS, arena, &real, err) &&
              (!back_translates(run) || (spec->reverse.path = gec_run_path(run, REVERSE_FILE, "", err))) &&
              gec_clean_reader_read(reader, GEC_MIN(run->data->clean->n_sentences, GEC_NOISE_SAMPLE), arena,
                                    sample, err) &&
              gec_pair_generator_learn(&spec->generator, &config->pseudo.noise, real, *sample, arena, err);
    gec_clean_reader_close(reader);
    return ok;
}

static bool has_pseudo(const GecStageContext *context)
{
    return context->run->data->clean && context->run->config->pseudo.enabled;
}

static GecCost estimate_sample(const GecStageContext *context)
{
    const GecRun *run = context->run;
    size_t n_sampled = GEC_MIN(run->data->clean->n_sentences, GEC_TYPED_PAIRS);
    GecTrainSection once = run->config->pretrain;
    once.epochs = 1;
    once.max_updates = GEC_UNLIMITED;
    GecCost typing = {.host_seconds = 2 * SECONDS_TO_TYPE_A_PAIR * (double)n_sampled};
    return add_noise_cost(run, typing,
                          gec_corrector_cost(run, "pretrain", &once, gec_clean_amount(run, n_sampled), true));
}

static bool write_pairs(FILE *stream, const void *context, GecError *err)
{
    (void)err;
    const GecPairs *pairs = context;
    for (size_t i = 0; i < pairs->count; i++)
        fprintf(stream, "%s\t%s\n", pairs->items[i].source, pairs->items[i].target);
    return true;
}

static double edit_rate(const GecErrorCounts *counts)
{
    return 100 * (double)counts->edits / (double)GEC_MAX(1, counts->words);
}

// The sample is the start of the first epoch.
static bool make_sample(GecStageContext *context, void *out, GecError *err)
{
    const GecRun *run = context->run;
    GecArena *arena = context->arena;
    GecPseudoResult *result = out;
    const char *path = gec_run_path(run, SAMPLE_FILE, "", err);
    GecPseudoSpec spec;
    GecCleanLines clean = {0};
    GecReverse *reverse = NULL;
    if (!path || !prepare(run, arena, &spec, &clean.lines, err) ||
        (spec.reverse.path && !(reverse = gec_reverse_open(&spec.reverse, err))))
        return false;
    clean.lines.count = GEC_MIN(clean.lines.count, GEC_TYPED_PAIRS);
    GecPairs noisy = {.items = gec_generate_pairs(&spec.generator, reverse, clean, arena, err),
                      .count = clean.lines.count};
    gec_reverse_close(reverse);
    GecPairs real;
    if (!noisy.items || !gec_file_write(path, write_pairs, &noisy, err) ||
        !gec_training_set_sample(run->data->train, GEC_TYPED_PAIRS, arena, &real, err) ||
        !gec_compare_error_types(noisy, real, arena, result, err))
        return false;
    size_t n_rules = gec_noiser_count_rules(spec.generator.noiser);
    fprintf(stderr,
            "pseudo: %zu clean sentences, %zu learnt errors; %s has a sample, with %.1f edits in 100 words, "
            "where the real pairs have %.1f\n",
            run->data->clean->n_sentences, n_rules, path, edit_rate(&result->noise),
            edit_rate(&result->real));
    result->sentences = (int64_t)run->data->clean->n_sentences;
    result->rules = (int64_t)n_rules;
    return true;
}

const GecStage gec_stage_pseudo = {
    .name = "pseudo",
    .output = SAMPLE_FILE,
    .reads = GEC_NAMES("vocab", "reverse"),
    .keys = GEC_NAMES("run.seed", "data.train", "!pseudo.window", "pseudo."),
    .is_enabled = has_pseudo,
    .estimate = estimate_sample,
    GEC_RESULT(GecPseudoResult, gec_pseudo_fields),
    .run = make_sample,
};

static bool has_pretrain(const GecStageContext *context)
{
    return gec_run_pretrains(context->run);
}

static GecCost estimate_pretrain(const GecStageContext *context)
{
    const GecRun *run = context->run;
    const GecTrainSection *section = &run->config->pretrain;
    if (run->data->pretrain)
        return gec_corrector_cost(run, "pretrain", section,
                                  gec_training_amount(run, section, run->data->pretrain), true);
    GecCost training = gec_corrector_cost(run, "pretrain", section,
                                          gec_clean_amount(run, run->data->clean->n_sentences), true);
    return run->config->distill.enabled ? training : add_noise_cost(run, training, training);
}

static void add_stream_summary(GecTrainingResult *result, GecStreamSummary stream)
{
    result->pairs = stream.n_pairs;
    result->skipped_too_long = stream.n_too_long;
    result->startup_seconds = stream.startup_seconds;
    result->waited_seconds = stream.waited_seconds;
    fprintf(stderr,
            "pretrain: %" PRId64 " pairs, and %" PRId64
            " skipped as too long; waited %.1f s for noise, after %.1f s to start\n",
            stream.n_pairs, stream.n_too_long, stream.waited_seconds, stream.startup_seconds);
}

static bool pretrain(GecStageContext *context, void *result, GecError *err)
{
    const GecRun *run = context->run;
    GecTraining training = {
        .section = &run->config->pretrain, .is_unfused = true, .pairs = run->data->pretrain};
    if (run->config->distill.enabled && !(training.pairs = gec_run_distilled_pairs(run, context->arena, err)))
        return false;
    if (training.pairs)
        return gec_stage_train_corrector(context, &training, result, err);
    GecPseudoSpec spec;
    GecVocab *vocab =
        prepare(run, context->arena, &spec, &(GecWords){0}, err) ? gec_run_open_vocab(run, err) : NULL;
    spec.vocab = vocab;
    training.stream = vocab ? gec_pseudo_stream_new(&spec, err) : NULL;
    bool ok = training.stream && gec_stage_train_corrector(context, &training, result, err);
    if (ok)
        add_stream_summary(result, gec_pseudo_stream_summary(training.stream));
    gec_pseudo_stream_free(training.stream);
    gec_vocab_free(vocab);
    return ok;
}

static bool add_pretrain_inputs(const GecStageContext *context, json_t *inputs)
{
    const GecRun *run = context->run;
    return (run->config->pseudo.enabled && !run->data->pretrain) ||
           (gec_settings_select(inputs, run, GEC_NAMES("data.drop_unchanged")) &&
            (!run->config->tagger.enabled || gec_settings_select(inputs, run, GEC_NAMES("bert.model"))));
}

static bool skips_bert_tuning(const GecStageContext *context, const char *read)
{
    return !context->run->config->tagger.enabled && (strcmp(read, "mlm") == 0 || strcmp(read, "ged") == 0);
}

const GecStage gec_stage_pretrain = {
    .name = "pretrain",
    .output = "pretrain.h5",
    .reads = GEC_NAMES("vocab", "tags", "mlm", "ged", "pseudo", "distill"),
    .keys = GEC_NAMES("pseudo.window", "pretrain.", GEC_CORRECTOR_KEYS),
    .trains = true,
    .is_enabled = has_pretrain,
    .estimate = estimate_pretrain,
    GEC_RESULT(GecTrainingResult, gec_training_fields),
    .run = pretrain,
    .skips = skips_bert_tuning,
    .add_inputs = add_pretrain_inputs,
};
