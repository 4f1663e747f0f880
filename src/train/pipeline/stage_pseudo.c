// The stages of pseudo-data: the reverse model, a sample of the noise, and pretraining on all of it.
#include "train/pipeline/stages.h"

#include <omp.h>

#include "train/pipeline/training.h"
#include "train/pseudo/error_types.h"
#include "train/pseudo/stream.h"

static const char REVERSE_FILE[] = "reverse.h5", SAMPLE_FILE[] = "pseudo.tsv";

// Measured on English, for the plan.
static const double SECONDS_TO_LEARN_A_SENTENCE = 2e-5, SECONDS_TO_TYPE_A_PAIR = 1e-4;
static const double BYTES_TO_LEARN = 1e8;

static double back_translated_share(const GecRun *run)
{
    const double *shares = run->config->pseudo.noise.shares;
    double sum = 0;
    for (int i = 0; i < GEC_N_GENERATORS; i++)
        sum += shares[i];
    return sum > 0 ? shares[GEC_NOISE_BACK_TRANSLATION] / sum : 0;
}

static bool has_reverse(const GecRun *run)
{
    return run->clean && back_translated_share(run) > 0;
}

static GecCost estimate_reverse(const GecRun *run)
{
    const GecTrainSection *section = &run->config->reverse;
    return gec_corrector_cost(run, "reverse", section, gec_training_amount(run, section, run->train), true);
}

static bool swap_sides(GecPairs pairs, GecArena *arena, GecPairs *swapped, GecError *err)
{
    *swapped = (GecPairs){GEC_NEW(arena, GecPair, pairs.count, err), pairs.count, pairs.count};
    for (size_t i = 0; swapped->items && i < pairs.count; i++)
        swapped->items[i] = (GecPair){.source = pairs.items[i].target, .target = pairs.items[i].source};
    return swapped->items;
}

static json_t *train_reverse(GecRun *run, GecArena *arena, GecError *err)
{
    GecTraining training = {.stage = "reverse",
                            .section = &run->config->reverse,
                            .output = REVERSE_FILE,
                            .is_plain = true,
                            .is_left_to_right = true};
    return swap_sides(run->train, arena, &training.pairs, err) &&
                   swap_sides(run->dev, arena, &training.dev, err)
               ? gec_run_train_corrector(run, &training, arena, err)
               : NULL;
}

const GecStage gec_stage_reverse = {
    .name = "reverse",
    .output = REVERSE_FILE,
    .keys = (const char *const[]){"!model.direction", "data.train", "data.drop_unchanged", "reverse.",
                                  GEC_CORRECTOR_KEYS, NULL},
    .trains = true,
    .is_enabled = has_reverse,
    .estimate = estimate_reverse,
    .run = train_reverse,
};

// The clean text's words are taken to be as long as those of the real pairs.
static GecAmount clean_amount(const GecRun *run, size_t n_sentences)
{
    double n_real_words = 0, n_real_bytes = 0, n_bytes = 0, n_in_files = 0;
    for (size_t i = 0; i < run->train.count; i++) {
        n_real_words += run->train.items[i].n_words;
        n_real_bytes += (double)gec_count_unspaced_bytes(run->train.items[i].source);
    }
    for (size_t i = 0; i < run->clean->files.count; i++) {
        n_bytes += (double)run->clean->files.items[i].n_bytes;
        n_in_files += (double)run->clean->files.items[i].n_sentences;
    }
    return (GecAmount){n_bytes / n_in_files * (double)n_sentences * n_real_words / n_real_bytes,
                       (double)n_sentences};
}

// Adds to `cost` the learning of the noise, and the back-translation of the text of `training`. Of each
// training FLOP a third is the forward pass, and over half of that the decoder's, which runs for every beam.
static GecCost add_noise_cost(const GecRun *run, GecCost cost, GecCost training)
{
    size_t n_learnt = run->train.count + GEC_MIN(run->clean->n_sentences, GEC_NOISE_SAMPLE);
    cost.host_seconds += SECONDS_TO_LEARN_A_SENTENCE * (double)n_learnt;
    cost.flops += back_translated_share(run) * training.flops * (0.4 + 0.6 * run->config->pseudo.beam) / 3;
    cost.bytes += BYTES_TO_LEARN + (has_reverse(run) ? training.bytes / 4 : 0);
    cost.lower = training.lower;
    return cost;
}

static bool prepare(const GecRun *run, GecArena *arena, GecPseudoSpec *spec, GecWords *sample, GecError *err)
{
    const GecConfig *config = run->config;
    int n_threads = config->run.threads ? config->run.threads : omp_get_max_threads();
    *spec = (GecPseudoSpec){
        .text = run->clean,
        .maker = {.is_tokenized = config->pseudo.tokenized,
                  .seed = gec_run_key(run, "pseudo", GEC_DRAW_BATCHES)},
        .reverse = {NULL, config->run.device, n_threads, config->pseudo.beam, config->pseudo.beta},
        .window_sentences = config->pseudo.window,
        .max_pieces = config->data.max_pieces,
        .max_tokens = config->pretrain.max_tokens,
        // One thread outruns a CPU's training. A GPU is hungrier, and leaves the cores idle.
        .n_threads = run->device->is_gpu ? GEC_MIN(n_threads, GEC_MAX_NOISE_THREADS) : 1};
    GecCleanReader *reader = gec_clean_reader_open(run->clean, err);
    bool ok = reader &&
              (!has_reverse(run) || (spec->reverse.path = gec_run_path(run, REVERSE_FILE, "", err))) &&
              gec_clean_reader_read(reader, GEC_MIN(run->clean->n_sentences, GEC_NOISE_SAMPLE), arena, sample,
                                    err) &&
              gec_pair_maker_learn(&spec->maker, &config->pseudo.noise, run->train, *sample, arena, err);
    gec_clean_reader_close(reader);
    return ok;
}

static bool has_pseudo(const GecRun *run)
{
    return run->clean;
}

static GecCost estimate_sample(const GecRun *run)
{
    size_t n_sampled = GEC_MIN(run->clean->n_sentences, GEC_TYPED_PAIRS);
    GecTrainSection once = run->config->pretrain;
    once.epochs = 1;
    once.max_updates = GEC_UNLIMITED;
    GecCost typing = {.host_seconds = 2 * SECONDS_TO_TYPE_A_PAIR * (double)n_sampled};
    return add_noise_cost(run, typing,
                          gec_corrector_cost(run, "pretrain", &once, clean_amount(run, n_sampled), true));
}

static bool write_pairs(FILE *stream, const void *context, GecError *err)
{
    (void)err;
    const GecPairs *pairs = context;
    for (size_t i = 0; i < pairs->count; i++)
        fprintf(stream, "%s\t%s\n", pairs->items[i].source, pairs->items[i].target);
    return true;
}

static double edit_rate(const json_t *census)
{
    return 100 * json_number_value(json_object_get(census, "edits")) /
           GEC_MAX(1, json_number_value(json_object_get(census, "words")));
}

// The sample is the start of the first epoch.
static json_t *make_sample(GecRun *run, GecArena *arena, GecError *err)
{
    const char *path = gec_run_path(run, SAMPLE_FILE, "", err);
    GecPseudoSpec spec;
    GecCleanLines clean = {0};
    GecReverse *reverse = NULL;
    if (!path || !prepare(run, arena, &spec, &clean.lines, err) ||
        (spec.reverse.path && !(reverse = gec_reverse_open(&spec.reverse, err))))
        return NULL;
    clean.lines.count = GEC_MIN(clean.lines.count, GEC_TYPED_PAIRS);
    GecPairs noisy = {.items = gec_make_pairs(&spec.maker, reverse, clean, arena, err),
                      .count = clean.lines.count};
    gec_reverse_close(reverse);
    json_t *types = noisy.items && gec_file_write(path, write_pairs, &noisy, err)
                        ? gec_compare_error_types(noisy, run->train, err)
                        : NULL;
    if (!types)
        return NULL;
    size_t n_rules = gec_noiser_count_rules(spec.maker.noiser);
    fprintf(stderr,
            "pseudo: %zu clean sentences, %zu learnt errors; %s has a sample, with %.1f edits in 100 words, "
            "where the real pairs have %.1f\n",
            run->clean->n_sentences, n_rules, path, edit_rate(json_object_get(types, "noise")),
            edit_rate(json_object_get(types, "real")));
    json_t *sizes =
        json_pack("{sI sI}", "sentences", (json_int_t)run->clean->n_sentences, "rules", (json_int_t)n_rules);
    return gec_json_made(json_pack("{so}", "pseudo", gec_json_merged(sizes, types)), err);
}

const GecStage gec_stage_pseudo = {
    .name = "pseudo",
    .output = SAMPLE_FILE,
    .keys = (const char *const[]){"run.seed", "data.train", "!pseudo.window", "pseudo.", NULL},
    .is_enabled = has_pseudo,
    .estimate = estimate_sample,
    .run = make_sample,
};

static bool has_pretrain(const GecRun *run)
{
    return run->clean && run->config->pretrain.enabled;
}

static GecCost estimate_pretrain(const GecRun *run)
{
    GecCost training = gec_corrector_cost(run, "pretrain", &run->config->pretrain,
                                          clean_amount(run, run->clean->n_sentences), true);
    return add_noise_cost(run, training, training);
}

static json_t *pretrain(GecRun *run, GecArena *arena, GecError *err)
{
    GecTraining training = {.stage = "pretrain",
                            .section = &run->config->pretrain,
                            .output = gec_stage_pretrain.output,
                            .is_plain = true,
                            .dev = run->dev};
    GecPseudoSpec spec;
    GecVocab *vocab = prepare(run, arena, &spec, &(GecWords){0}, err) ? gec_run_open_vocab(run, err) : NULL;
    spec.vocab = vocab;
    training.stream = vocab ? gec_pseudo_stream_new(&spec, err) : NULL;
    json_t *summary = training.stream ? gec_run_train_corrector(run, &training, arena, err) : NULL;
    json_t *own = json_object_get(summary, "pretrain");
    if (summary && json_object_update_new(own, gec_pseudo_stream_summary(training.stream)) != 0) {
        json_decref(summary);
        summary = gec_json_made(NULL, err);
    }
    if (summary)
        fprintf(stderr,
                "pretrain: %lld pairs, and %lld skipped as too long; waited %.1f s for noise, after %.1f s "
                "to start\n",
                json_integer_value(json_object_get(own, "pairs")),
                json_integer_value(json_object_get(own, "skipped_too_long")),
                json_number_value(json_object_get(own, "waited_seconds")),
                json_number_value(json_object_get(own, "startup_seconds")));
    gec_pseudo_stream_free(training.stream);
    gec_vocab_free(vocab);
    return summary;
}

const GecStage gec_stage_pretrain = {
    .name = "pretrain",
    .output = "pretrain.h5",
    .keys = (const char *const[]){"pseudo.window", "pretrain.", GEC_CORRECTOR_KEYS, NULL},
    .trains = true,
    .is_enabled = has_pretrain,
    .estimate = estimate_pretrain,
    .run = pretrain,
};
