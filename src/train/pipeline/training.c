#include "train/pipeline/training.h"

#include <string.h>

#include "train/pipeline/start.h"
#include "train/pipeline/validation.h"
#include "train/pseudo/added_errors.h"

typedef struct {
    GecExample *examples;
    const char **sources; // of the examples
    size_t n_kept, n_unchanged, n_too_long;
} EncodedPairs;

static bool make_set(const GecRun *run, const GecTraining *training, const GecCorrector *corrector,
                     bool is_dev, GecArena *arena, GecPairSet *set, EncodedPairs *encoded, GecError *err)
{
    const GecConfig *config = run->config;
    GecPairs pairs = is_dev ? training->dev : training->pairs;
    int max_pieces = is_dev ? GEC_MAX_SEQUENCE : config->data.max_pieces;
    bool drops_unchanged = !is_dev && gec_drops_unchanged(run, training->section);
    GecExample *examples = GEC_NEW(arena, GecExample, pairs.count, err);
    *encoded =
        (EncodedPairs){.examples = examples, .sources = GEC_NEW(arena, const char *, pairs.count, err)};
    if (!examples || !encoded->sources)
        return false;
    for (size_t i = 0; i < pairs.count; i++) {
        GecPair pair = pairs.items[i];
        GecExample *example = &examples[encoded->n_kept];
        if (drops_unchanged && strcmp(pair.source, pair.target) == 0)
            encoded->n_unchanged++;
        else if (!gec_corrector_encode(corrector, pair.source, arena, example, err) ||
                 !gec_vocab_encode(corrector->vocab, pair.target, arena, &example->target, err))
            return false;
        else if (GEC_MAX(example->source.count, example->target.count) > max_pieces)
            encoded->n_too_long++;
        else
            encoded->sources[encoded->n_kept++] = pair.source;
    }
    if (!encoded->n_kept)
        return gec_fail(
            err, "%s leaves no pair: %zu are unchanged (data.drop_unchanged) and %zu have over %d pieces",
            is_dev ? "data.dev" : "data.train", encoded->n_unchanged, encoded->n_too_long, max_pieces);
    fprintf(stderr, "%s: %zu %s pairs; skipped %zu unchanged and %zu too long\n", training->stage,
            encoded->n_kept, is_dev ? "dev" : "training", encoded->n_unchanged, encoded->n_too_long);
    set->examples = examples;
    return gec_batches_plan(examples, encoded->n_kept, training->section->max_tokens,
                            gec_run_key(run, "plan", GEC_DRAW_BATCHES), arena, &set->batches, err);
}

static GecLoopSettings loop_settings(const char *stage, const GecTrainSection *train)
{
    return (GecLoopSettings){
        .stage = stage,
        .unit = "pieces",
        .select = (GecSelect)train->select,
        .n_averaged = train->average,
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

static bool make_sets(const GecRun *run, const GecTraining *training, const GecCorrector *corrector,
                      GecArena *arena, GecCorrectionSpec *spec, EncodedPairs *encoded, GecError *err)
{
    const GecMaskingSection *masking = &run->config->masking;
    return (training->stream ||
            make_set(run, training, corrector, false, arena, &spec->train, encoded, err)) &&
           make_set(run, training, corrector, true, arena, &spec->dev, &(EncodedPairs){0}, err) &&
           (!training->is_round || !masking->enabled ||
            (spec->masker = gec_masker_new(&masking->settings, corrector->vocab, spec->train.examples,
                                           encoded->n_kept, arena, err)));
}

static bool prepare_added_errors(const GecRun *run, const GecTraining *training, EncodedPairs encoded,
                                 GecArena *arena, GecAddedErrors *added, GecCorrectionSpec *spec,
                                 GecError *err)
{
    const GecTrainSection *section = training->section;
    if (section->added_errors == 0 && section->added_typos == 0)
        return true;
    GecNoiseSettings settings = {.shares[GEC_NOISE_EDIT_TABLE] = section->added_errors > 0,
                                 .edit_scale = section->added_errors,
                                 .spelling = section->added_typos};
    added->seed = gec_run_key(run, training->stage, GEC_DRAW_ERRORS);
    added->max_pieces = run->config->data.max_pieces;
    added->sources = encoded.sources;
    added->examples = encoded.examples;
    added->n_examples = encoded.n_kept;
    spec->renewal = (GecSourceRenewal){gec_add_errors, added};
    return (added->noiser = gec_noiser_new(&settings, training->pairs, (GecWords){0}, arena, err)) &&
           (added->epoch_arena = gec_arena_new(err));
}

static json_t *summarise(const GecTraining *training, const GecTask *task, EncodedPairs encoded,
                         const GecLoopState *state)
{
    json_t *summary =
        json_pack("{sI si si si sf}", "parameters", (json_int_t)gec_weights_count(task->weights), "updates",
                  state->n_updates, "epochs", state->n_epochs, "best_epoch", state->kept_epoch, "dev_loss",
                  state->kept_dev_loss);
    if (training->section->select != GEC_SELECT_LOSS)
        json_object_del(summary, "best_epoch");
    if (state->kept_update)
        summary = gec_json_merged(
            summary, json_pack("{si sf}", "best_update", state->kept_update, "dev_f", state->kept_f));
    if (!training->stream)
        summary = gec_json_merged(summary, json_pack("{sI sI sI}", "pairs", (json_int_t)encoded.n_kept,
                                                     "skipped_unchanged", (json_int_t)encoded.n_unchanged,
                                                     "skipped_too_long", (json_int_t)encoded.n_too_long));
    return json_pack("{so}", training->stage, summary);
}

static json_t *train(GecRun *run, const GecTraining *training, const GecCorrector *corrector, GecArena *arena,
                     GecError *err)
{
    const GecConfig *config = run->config;
    const GecTrainSection *section = training->section;
    GecCost cost = gec_corrector_cost(run, training->stage, section,
                                      gec_training_amount(run, section, training->pairs), training->is_plain);
    GecCorrectionSpec spec = {.model = corrector->transformer,
                              .bert = corrector->bert,
                              .stream = training->stream,
                              .is_right_to_left = corrector->is_right_to_left,
                              .noise = {.dropout = section->dropout, .drop_net = config->model.drop_net},
                              .smoothing = section->label_smoothing,
                              .bert_dropout = config->bert.dropout,
                              .seed = gec_run_key(run, training->stage, GEC_DRAW_BATCHES),
                              .cache = gec_pool_new(run->device, err),
                              .cache_bytes = (size_t)cost.cache_bytes};
    EncodedPairs encoded = {0};
    GecTask *task;
    GecLoopState state;
    GecAddedErrors added = {.corrector = corrector};
    GecDevSample sample = {.corrector = corrector};
    GecLoopSettings settings = loop_settings(training->stage, section);
    settings.validation = (GecValidation){gec_dev_sample_score, &sample, section->validations};
    bool ok =
        spec.cache && make_sets(run, training, corrector, arena, &spec, &encoded, err) &&
        prepare_added_errors(run, training, encoded, arena, &added, &spec, err) &&
        (!section->validations || gec_dev_sample_open(&sample, run, section, encoded.n_kept, arena, err)) &&
        (task = gec_correction_task(&spec, arena, err)) && gec_run_train(run, task, settings, &state, err);
    gec_dev_sample_close(&sample);
    gec_arena_free(added.epoch_arena);
    gec_pool_free(spec.cache);
    return ok ? gec_json_made(summarise(training, task, encoded, &state), err) : NULL;
}

// The later stages load the file, so what they measure is what users get.
json_t *gec_run_train_corrector(GecRun *run, const GecTraining *training, GecArena *arena, GecError *err)
{
    const char *path = gec_run_path(run, training->output, "", err);
    GecStart start = {.stage = training->stage, .is_plain = training->is_plain};
    if (!path || (training->start && !(start.warm_path = gec_run_path(run, training->start, "", err))))
        return NULL;
    GecCorrector *corrector = gec_run_start_corrector(run, start, err);
    if (!corrector)
        return NULL;
    corrector->is_right_to_left &= !training->is_left_to_right;
    bool is_marked = json_object_set_new(corrector->training, "address", json_string(run->address)) == 0 ||
                     gec_fail(err, "out of memory");
    json_t *summary = is_marked ? train(run, training, corrector, arena, err) : NULL;
    if (summary && gec_ranks_is_leader(run->ranks) && !gec_corrector_save(corrector, path, err)) {
        json_decref(summary);
        summary = NULL;
    }
    gec_corrector_free(corrector);
    return summary;
}
