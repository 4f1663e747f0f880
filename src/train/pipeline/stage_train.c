// Trains the corrector, and writes model.h5.
#include "train/pipeline/stages.h"

#include <stdlib.h>
#include <string.h>

#include "io/weights_file.h"
#include "train/correction_task.h"

typedef struct {
    size_t n_kept, n_unchanged, n_too_long;
} PairCounts;

static bool warm_start(const GecRun *run, GecWeights *weights, GecError *err)
{
    int n_loaded = 0, n_new = 0;
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next) {
        bool is_new = strstr(param->name, ".bert.") && !gec_param_is_stored(run->init, param);
        if (!is_new && !gec_param_get(run->init, run->device, param, err))
            return false;
        n_new += is_new;
        n_loaded += !is_new;
    }
    fprintf(stderr, "train: %d tensors and the vocabulary are loaded from %s; %d fusion tensors are new\n",
            n_loaded, gec_store_path(run->init), n_new);
    return true;
}

static bool build(const GecRun *run, GecCorrector *corrector, GecError *err)
{
    const GecWordPiece *wordpiece = run->bert.wordpiece;
    *corrector =
        (GecCorrector){.device = run->device, .decode = gec_run_decode_settings(run), .lambdas = {1, 1, 1}};
    if (!(corrector->vocab = gec_run_open_vocab(run, err)))
        return false;
    if (wordpiece && (!(corrector->bert = gec_run_open_bert(run, "train", GEC_BERT_NO_HEAD, err)) ||
                      !(corrector->wordpiece = gec_wordpiece_from_text(
                            gec_wordpiece_text(wordpiece), gec_wordpiece_is_lower_case(wordpiece), err))))
        return false;
    GecTransformerShape shape = run->shape;
    shape.n_pieces = gec_vocab_size(corrector->vocab);
    json_t *config = gec_config_to_json(run->config, err);
    return config &&
           (corrector->training =
                gec_json_made(json_pack("{so sO}", "config", config, "corpora", run->corpora), err)) &&
           (corrector->transformer = gec_transformer_new(run->device, &shape, err)) &&
           gec_transformer_initialise(corrector->transformer, gec_run_key(run, "train", GEC_DRAW_WEIGHTS),
                                      err) &&
           (!run->init || warm_start(run, gec_transformer_weights(corrector->transformer), err));
}

static bool make_set(const GecRun *run, const GecCorrector *corrector, bool is_dev, GecArena *arena,
                     GecPairSet *set, PairCounts *counts, GecError *err)
{
    const GecConfig *config = run->config;
    GecPairs pairs = is_dev ? run->dev : run->train;
    int max_pieces = is_dev ? GEC_MAX_SEQUENCE : config->data.max_pieces;
    GecExample *examples = GEC_NEW(arena, GecExample, pairs.count, err);
    if (!examples)
        return false;
    *counts = (PairCounts){0};
    for (size_t i = 0; i < pairs.count; i++) {
        GecPair pair = pairs.items[i];
        GecExample *example = &examples[counts->n_kept];
        if (!is_dev && config->data.drop_unchanged && strcmp(pair.source, pair.target) == 0)
            counts->n_unchanged++;
        else if (!gec_corrector_encode(corrector, pair.source, arena, example, err) ||
                 !gec_vocab_encode(corrector->vocab, pair.target, arena, &example->target, err))
            return false;
        else if (GEC_MAX(example->source.count, example->target.count) > max_pieces)
            counts->n_too_long++;
        else
            counts->n_kept++;
    }
    if (!counts->n_kept)
        return gec_fail(
            err, "%s leaves no pair: %zu are unchanged (data.drop_unchanged) and %zu have over %d pieces",
            is_dev ? "data.dev" : "data.train", counts->n_unchanged, counts->n_too_long, max_pieces);
    fprintf(stderr, "train: %zu %s pairs; skipped %zu unchanged and %zu too long\n", counts->n_kept,
            is_dev ? "dev" : "training", counts->n_unchanged, counts->n_too_long);
    set->examples = examples;
    return gec_batches_plan(examples, counts->n_kept, config->train.max_tokens,
                            gec_run_key(run, "plan", GEC_DRAW_BATCHES), arena, &set->batches, err);
}

static GecLoopSettings loop_settings(const GecTrainSection *train)
{
    return (GecLoopSettings){
        .stage = "train",
        .unit = "pieces",
        .trainer = {.beta1 = train->beta1,
                    .beta2 = train->beta2,
                    .clip_norm = train->clip_norm,
                    .weight_decay = train->weight_decay},
        .schedule = {(GecScheduleKind)train->schedule, train->lr, train->warmup, train->lr_shrink,
                     train->min_lr},
        .max_epochs = train->epochs,
        .max_updates = train->max_updates,
        .batches_per_update = train->update_freq,
    };
}

static json_t *train(GecRun *run, const GecCorrector *corrector, GecArena *arena, GecError *err)
{
    const GecConfig *config = run->config;
    GecCorrectionSpec spec = {.model = corrector->transformer,
                              .bert = corrector->bert,
                              .noise = {config->model.dropout, config->model.drop_net},
                              .smoothing = config->train.label_smoothing,
                              .bert_dropout = config->bert.dropout,
                              .seed = gec_run_key(run, "train", GEC_DRAW_BATCHES),
                              .cache = gec_pool_new(run->device, err),
                              .cache_bytes = (size_t)gec_training_cost(run).cache_bytes};
    PairCounts counts, dev_counts;
    GecTask *task;
    GecLoopState state;
    bool ok = spec.cache && make_set(run, corrector, false, arena, &spec.train, &counts, err) &&
              make_set(run, corrector, true, arena, &spec.dev, &dev_counts, err) &&
              (task = gec_correction_task(&spec, arena, err)) &&
              gec_run_train(run, task, loop_settings(&config->train), true, &state, err);
    gec_pool_free(spec.cache);
    if (!ok)
        return NULL;
    return gec_json_made(
        json_pack("{s{sI sI sI sI si si si sf}}", "train", "parameters",
                  (json_int_t)gec_weights_count(task->weights), "pairs", (json_int_t)counts.n_kept,
                  "skipped_unchanged", (json_int_t)counts.n_unchanged, "skipped_too_long",
                  (json_int_t)counts.n_too_long, "updates", state.n_updates, "epochs", state.n_epochs,
                  "best_epoch", state.kept_epoch, "dev_loss", state.kept_dev_loss),
        err);
}

// The later stages load the file, so what they measure is what users get.
static json_t *train_and_save(GecRun *run, GecArena *arena, GecError *err)
{
    const char *path = gec_run_path(run, "model", ".h5", err);
    GecCorrector *corrector = calloc(1, sizeof *corrector);
    bool ok = path && (corrector || gec_fail(err, "out of memory")) && build(run, corrector, err);
    json_t *summary = ok ? train(run, corrector, arena, err) : NULL;
    if (summary && !gec_corrector_save(corrector, path, err)) {
        json_decref(summary);
        summary = NULL;
    }
    gec_corrector_free(corrector);
    return summary;
}

static bool is_enabled(const GecRun *run)
{
    return run->config->train.enabled;
}

const GecStage gec_stage_train = {
    .name = "train",
    .output = "model.h5",
    .keys = (const char *const[]){"run.seed", "data.train", "data.dev", "data.drop_unchanged",
                                  "data.max_pieces", "vocab.size", "bert.enabled", "bert.model",
                                  "bert.dropout", "model.", "train.", NULL},
    .is_enabled = is_enabled,
    .estimate = gec_training_cost,
    .run = train_and_save,
};
