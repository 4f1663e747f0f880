#include "pipeline/stages/common/training.h"

#include "infer/model_file.h"
#include "pipeline/stages/common/starting_model.h"
#include "pipeline/stages/common/validation.h"
#include "pipeline/stages/tags.h"
#include "train/pseudo/added_errors.h"
#include "train/tasks/tagging.h"

typedef struct {
    size_t n_unchanged, n_too_long;
} Skipped;

static bool make_set(const GecStageContext *context, const GecTraining *training, const GecSeq2Seq *seq2seq,
                     const GecTrainingSet *pairs, GecExampleSet *set, Skipped *skipped, GecError *err)
{
    const GecRun *run = context->run;
    bool is_dev = pairs != training->pairs;
    GecExampleSpec spec = {.seq2seq = seq2seq,
                           .drops_unchanged = !is_dev && gec_drops_unchanged(run, training->section),
                           .swaps_sides = training->swaps_sides,
                           .max_pieces = is_dev ? GEC_MAX_SEQUENCE : run->config->data.max_pieces,
                           .max_tokens = training->section->max_tokens,
                           .seed = gec_run_key(run, "plan", GEC_DRAW_BATCHES)};
    if (!gec_example_set_encode(pairs, &spec, context->arena, set, err))
        return false;
    skipped->n_unchanged = spec.drops_unchanged ? pairs->count - pairs->totals.n_changed : 0;
    skipped->n_too_long = pairs->count - skipped->n_unchanged - set->n_examples;
    if (!set->n_examples)
        return gec_fail(
            err, "%s leaves no pair: %zu are unchanged (data.drop_unchanged) and %zu have over %d pieces",
            is_dev                      ? "data.dev"
            : pairs == run->data->train ? "data.train"
                                        : gec_name("%s.train", context->stage->name).text,
            skipped->n_unchanged, skipped->n_too_long, spec.max_pieces);
    fprintf(stderr, "%s: %zu %s pairs; skipped %zu unchanged and %zu too long\n", context->stage->name,
            set->n_examples, is_dev ? "dev" : "training", skipped->n_unchanged, skipped->n_too_long);
    return true;
}

static GecLoopSettings loop_settings(const GecTrainSection *train, const char *unit)
{
    return (GecLoopSettings){
        .unit = unit,
        .select = train->select,
        .n_averaged = train->average,
        .trainer = {.beta1 = train->beta1,
                    .beta2 = train->beta2,
                    .clip_norm = train->clip_norm,
                    .weight_decay = train->weight_decay},
        .schedule = {train->schedule, train->lr, train->warmup, train->lr_shrink, train->min_lr},
        .max_epochs = train->epochs,
        .max_updates = train->max_updates,
        .batches_per_update = train->update_freq,
    };
}

static bool prepare_masking(const GecStageContext *context, const GecVocab *vocab, GecCorrectionSpec *spec,
                            GecError *err)
{
    const GecMaskingSection *masking = &context->run->config->masking;
    if (!context->stage->round || !masking->enabled)
        return true;
    size_t count = GEC_MAX_LEARNT_PAIRS;
    GecArena *scratch = gec_arena_new(err);
    const GecExample *sample = scratch ? gec_example_set_sample(&spec->train, &count, scratch, err) : NULL;
    spec->masker =
        sample ? gec_masker_new(&masking->settings, vocab, sample, count, context->arena, err) : NULL;
    gec_arena_free(scratch);
    return spec->masker;
}

static bool prepare_added_errors(const GecStageContext *context, const GecTraining *training,
                                 GecAddedErrors *added, GecError *err)
{
    const GecRun *run = context->run;
    const GecTrainSection *section = training->section;
    if (section->added_errors == 0 && section->added_forms == 0 && section->added_typos == 0)
        return true;
    GecNoiseSettings settings = {.shares[GEC_NOISE_EDIT_TABLE] = section->added_errors > 0,
                                 .edit_scale = section->added_errors,
                                 .form_scale = section->added_forms,
                                 .spelling = section->added_typos};
    added->seed = gec_run_key(run, context->stage->name, GEC_DRAW_ERRORS);
    added->max_pieces = run->config->data.max_pieces;
    added->pairs = training->pairs;

    GecPairs sample;
    GecArena *scratch = gec_arena_new(err);
    bool ok = scratch &&
              gec_training_set_sample(training->pairs, GEC_MAX_LEARNT_PAIRS, scratch, &sample, err) &&
              (added->noiser = gec_noiser_new(&settings, sample, (GecWords){0}, context->arena, err));
    gec_arena_free(scratch);
    return ok;
}

static void summarise(const GecTraining *training, const GecTask *task, size_t n_pairs, Skipped skipped,
                      const GecLoopState *state, GecTrainingResult *result)
{
    result->parameters = (int64_t)gec_weights_count(task->weights);
    result->updates = state->n_updates;
    result->epochs = state->n_epochs;
    result->dev_loss = state->selected_dev_loss;
    if (training->section->select == GEC_SELECT_LOSS)
        result->best_epoch = state->selected_epoch;
    if (state->selected_update) {
        result->best_update = state->selected_update;
        result->dev_f = state->selected_f;
    }
    if (training->stream)
        return;
    result->pairs = (int64_t)n_pairs;
    result->skipped_unchanged = (int64_t)skipped.n_unchanged;
    result->skipped_too_long = (int64_t)skipped.n_too_long;
}

// What the tasks of both kinds of model are made from.
typedef struct {
    GecExampleSet train, dev;
    const GecTrainingSet *dev_pairs;
    GecAddedErrors added; // without a noiser if there are none
    GecPool *cache;
    GecAnnotator *annotator;
} Material;

static GecTask *correction_task(const GecStageContext *context, const GecTraining *training,
                                const GecSeq2Seq *seq2seq, Material *material, GecError *err)
{
    const GecRun *run = context->run;
    const GecConfig *config = run->config;
    const GecTrainSection *section = training->section;
    GecAmount amount = training->stream ? (GecAmount){0} : gec_training_amount(run, section, training->pairs);
    GecCost cost = gec_corrector_cost(run, context->stage->name, section, amount, training->is_unfused);
    GecCorrectionSpec spec = {.model = seq2seq->transformer,
                              .bert = seq2seq->bert,
                              .train = material->train,
                              .dev = material->dev,
                              .stream = training->stream,
                              .renewal = {material->added.noiser ? gec_add_errors : NULL, &material->added},
                              .is_right_to_left = seq2seq->is_right_to_left,
                              .dropouts = {.dropout = section->dropout, .drop_net = config->model.drop_net},
                              .smoothing = section->label_smoothing,
                              .bert_dropout = config->bert.dropout,
                              .seed = gec_run_key(run, context->stage->name, GEC_DRAW_BATCHES),
                              .cache = material->cache = gec_pool_new(run->env->device, err),
                              .cache_bytes = (size_t)cost.cache_bytes};
    return spec.cache && prepare_masking(context, seq2seq->vocab, &spec, err)
               ? gec_correction_task(&spec, context->arena, err)
               : NULL;
}

static GecTask *tagging_task(const GecStageContext *context, const GecTraining *training,
                             const GecTagger *tagger, Material *material, GecError *err)
{
    const GecRun *run = context->run;
    GecTaggingSpec spec = {.tagger = tagger,
                           .annotator = material->annotator = gec_run_tag_annotator(run, err),
                           .train = {training->pairs, material->train},
                           .dev = {material->dev_pairs, material->dev},
                           .n_frozen_layers = run->config->model.frozen_layers,
                           .dropout = training->section->dropout,
                           .smoothing = training->section->label_smoothing,
                           .seed = gec_run_key(run, context->stage->name, GEC_DRAW_BATCHES),
                           .renew = material->added.noiser ? gec_noisy_source : NULL,
                           .renew_context = &material->added};
    return spec.annotator ? gec_tagging_task(&spec, context->arena, err) : NULL;
}

static bool train(GecStageContext *context, const GecTraining *training, const GecModel *model,
                  GecTrainingResult *result, GecError *err)
{
    const GecRun *run = context->run;
    const GecTrainSection *section = training->section;
    bool is_tagger = model->kind == GEC_MODEL_TAGGER;
    const GecSeq2Seq *reader = is_tagger ? &(GecSeq2Seq){.vocab = model->tagger.vocab} : &model->seq2seq;
    Material material = {.dev_pairs =
                             gec_training_set_of(run->data->dev, gec_run_threads(run), context->arena, err),
                         .added = {.seq2seq = reader}};
    Skipped skipped = {0};
    GecTask *task;
    GecLoopState state;
    GecDevSample sample = {.model = model};
    GecLoopSettings settings = loop_settings(section, is_tagger ? "words" : "pieces");
    settings.validation = (GecValidation){gec_dev_sample_score, &sample, section->validations};
    bool ok = material.dev_pairs &&
              (training->stream ||
               make_set(context, training, reader, training->pairs, &material.train, &skipped, err)) &&
              make_set(context, training, reader, material.dev_pairs, &material.dev, &(Skipped){0}, err) &&
              prepare_added_errors(context, training, &material.added, err) &&
              (!section->validations ||
               gec_dev_sample_open(&sample, run, section, material.train.n_examples, context->arena, err)) &&
              (task = is_tagger ? tagging_task(context, training, &model->tagger, &material, err)
                                : correction_task(context, training, reader, &material, err)) &&
              gec_stage_train_loop(context, task, settings, &state, err);
    gec_dev_sample_close(&sample);
    gec_annotator_close(material.annotator);
    gec_pool_free(material.cache);
    if (ok)
        summarise(training, task, material.train.n_examples, skipped, &state, result);
    return ok;
}

bool gec_stage_train_corrector(GecStageContext *context, const GecTraining *training,
                               GecTrainingResult *result, GecError *err)
{
    const GecRun *run = context->run;
    const char *path = gec_run_path(run, gec_stage_output(run, context->stage), "", err);
    GecStart start = {.stage = context->stage->name, .is_unfused = training->is_unfused};
    if (!path || (training->start && !(start.warm_path = gec_run_path(run, training->start, "", err))))
        return false;
    GecModel *model = gec_run_starting_model(context, start, err);
    if (!model)
        return false;
    model->seq2seq.is_right_to_left &= !training->is_left_to_right;
    bool ok = train(context, training, model, result, err) &&
              (!gec_ranks_is_leader(run->env->ranks) || gec_model_file_save(model, path, err));
    gec_model_free(model);
    return ok;
}
