#include "pipeline/stages/common/training.h"

#include <string.h>

#include "infer/model_file.h"
#include "pipeline/stages/common/starting_model.h"
#include "pipeline/stages/common/validation.h"
#include "train/pseudo/added_errors.h"

typedef struct {
    GecExample *examples;
    const char **sources; // of the examples
    size_t n_kept, n_unchanged, n_too_long;
} EncodedPairs;

static bool make_set(const GecStageContext *context, const GecTraining *training, const GecSeq2Seq *seq2seq,
                     bool is_dev, GecArena *arena, GecPairSet *set, EncodedPairs *encoded, GecError *err)
{
    const GecRun *run = context->run;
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
        else if (!gec_seq2seq_encode(seq2seq, pair.source, arena, example, err) ||
                 !gec_vocab_encode(seq2seq->vocab, pair.target, arena, &example->target, err))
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
    fprintf(stderr, "%s: %zu %s pairs; skipped %zu unchanged and %zu too long\n", context->stage->name,
            encoded->n_kept, is_dev ? "dev" : "training", encoded->n_unchanged, encoded->n_too_long);
    set->examples = examples;
    return gec_batches_plan(examples, encoded->n_kept, training->section->max_tokens,
                            gec_run_key(run, "plan", GEC_DRAW_BATCHES), arena, &set->batches, err);
}

static GecLoopSettings loop_settings(const GecTrainSection *train)
{
    return (GecLoopSettings){
        .unit = "pieces",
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

static bool make_sets(const GecStageContext *context, const GecTraining *training, const GecSeq2Seq *seq2seq,
                      GecArena *arena, GecCorrectionSpec *spec, EncodedPairs *encoded, GecError *err)
{
    const GecRun *run = context->run;
    const GecMaskingSection *masking = &run->config->masking;
    return (training->stream ||
            make_set(context, training, seq2seq, false, arena, &spec->train, encoded, err)) &&
           make_set(context, training, seq2seq, true, arena, &spec->dev, &(EncodedPairs){0}, err) &&
           (!context->stage->round || !masking->enabled ||
            (spec->masker = gec_masker_new(&masking->settings, seq2seq->vocab, spec->train.examples,
                                           encoded->n_kept, arena, err)));
}

static bool prepare_added_errors(const GecStageContext *context, const GecTraining *training,
                                 EncodedPairs encoded, GecArena *arena, GecAddedErrors *added,
                                 GecCorrectionSpec *spec, GecError *err)
{
    const GecRun *run = context->run;
    const GecTrainSection *section = training->section;
    if (section->added_errors == 0 && section->added_typos == 0)
        return true;
    GecNoiseSettings settings = {.shares[GEC_NOISE_EDIT_TABLE] = section->added_errors > 0,
                                 .edit_scale = section->added_errors,
                                 .spelling = section->added_typos};
    added->seed = gec_run_key(run, context->stage->name, GEC_DRAW_ERRORS);
    added->max_pieces = run->config->data.max_pieces;
    added->sources = encoded.sources;
    added->examples = encoded.examples;
    added->n_examples = encoded.n_kept;
    spec->renewal = (GecSourceRenewal){gec_add_errors, added};
    return (added->noiser = gec_noiser_new(&settings, training->pairs, (GecWords){0}, arena, err)) &&
           (added->epoch_arena = gec_arena_new(err));
}

static void summarise(const GecTraining *training, const GecTask *task, EncodedPairs encoded,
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
    result->pairs = (int64_t)encoded.n_kept;
    result->skipped_unchanged = (int64_t)encoded.n_unchanged;
    result->skipped_too_long = (int64_t)encoded.n_too_long;
}

static bool train(GecStageContext *context, const GecTraining *training, const GecModel *model,
                  GecTrainingResult *result, GecError *err)
{
    const GecRun *run = context->run;
    const GecSeq2Seq *seq2seq = &model->seq2seq;
    GecArena *arena = context->arena;
    const GecConfig *config = run->config;
    const GecTrainSection *section = training->section;
    GecCost cost =
        gec_corrector_cost(run, context->stage->name, section,
                           gec_training_amount(run, section, training->pairs), training->is_unfused);
    GecCorrectionSpec spec = {.model = seq2seq->transformer,
                              .bert = seq2seq->bert,
                              .stream = training->stream,
                              .is_right_to_left = seq2seq->is_right_to_left,
                              .dropouts = {.dropout = section->dropout, .drop_net = config->model.drop_net},
                              .smoothing = section->label_smoothing,
                              .bert_dropout = config->bert.dropout,
                              .seed = gec_run_key(run, context->stage->name, GEC_DRAW_BATCHES),
                              .cache = gec_pool_new(run->env->device, err),
                              .cache_bytes = (size_t)cost.cache_bytes};
    EncodedPairs encoded = {0};
    GecTask *task;
    GecLoopState state;
    GecAddedErrors added = {.seq2seq = seq2seq};
    GecDevSample sample = {.model = model};
    GecLoopSettings settings = loop_settings(section);
    settings.validation = (GecValidation){gec_dev_sample_score, &sample, section->validations};
    bool ok =
        spec.cache && make_sets(context, training, seq2seq, arena, &spec, &encoded, err) &&
        prepare_added_errors(context, training, encoded, arena, &added, &spec, err) &&
        (!section->validations || gec_dev_sample_open(&sample, run, section, encoded.n_kept, arena, err)) &&
        (task = gec_correction_task(&spec, arena, err)) &&
        gec_stage_train_loop(context, task, settings, &state, err);
    gec_dev_sample_close(&sample);
    gec_arena_free(added.epoch_arena);
    gec_pool_free(spec.cache);
    if (ok)
        summarise(training, task, encoded, &state, result);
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
    GecModel *model = gec_run_starting_model(run, start, err);
    if (!model)
        return false;
    model->seq2seq.is_right_to_left &= !training->is_left_to_right;
    bool ok = (json_object_set_new(model->training, "address", json_string(context->address)) == 0 ||
               gec_fail(err, "out of memory")) &&
              train(context, training, model, result, err) &&
              (!gec_ranks_is_leader(run->env->ranks) || gec_model_file_save(model, path, err));
    gec_model_free(model);
    return ok;
}
