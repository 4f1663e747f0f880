// Tunes BERT: as a masked language model, and to detect errors.
#include "pipeline/stage.h"

#include "bert/files.h"
#include "bert/word_states.h"
#include "pipeline/inputs/bert_origin.h"
#include "pipeline/inputs/files.h"
#include "pipeline/stages/common/scoring.h"
#include "score/counts.h"
#include "score/pair_edits.h"
#include "tensor/weights_file.h"
#include "train/tasks/bert_tuning.h"

typedef struct {
    const char *name, *unit;
    GecBertHead head;
    const GecTuningSection *section;
    const GecTrainingSet *pairs;
} Tuning;

static Tuning mlm_of(const GecRun *run)
{
    return (Tuning){"mlm", "masks", GEC_BERT_MLM_HEAD, &run->config->mlm, run->data->mlm};
}

static Tuning ged_of(const GecRun *run)
{
    return (Tuning){"ged", "words", GEC_BERT_GED_HEAD, &run->config->ged, run->data->ged};
}

static bool label_sentences(const GecRun *run, const Tuning *tuning, const GecTrainingSet *pairs,
                            int max_pieces, GecArena *arena, GecLabelledSet *set, GecError *err)
{
    const GecBertOrigin *bert = &run->origins->bert;
    GecAnnotator *annotator = NULL;
    GecPairs sample;
    if (tuning->head == GEC_BERT_GED_HEAD && bert->shape.detects_types &&
        !(gec_training_set_sample(pairs, GEC_STYLE_SAMPLE, arena, &sample, err) &&
          (annotator = gec_annotator_for_pairs(sample, err))))
        return false;
    GecLabellingSpec spec = {bert->vocab, GEC_MIN(max_pieces, gec_bert_max_pieces(&bert->shape)), annotator};
    bool ok = gec_labelled_set_encode(pairs, &spec, arena, set, err);
    gec_annotator_close(annotator);
    return ok;
}

static GecTask *make_task(const GecRun *run, const Tuning *tuning, const GecBert *bert, GecArena *arena,
                          GecError *err)
{
    const GecTuningSection *section = tuning->section;
    GecTuningSpec spec = {.head = tuning->head,
                          .bert = bert,
                          .bert_vocab = run->origins->bert.vocab,
                          .batch_sentences = section->batch,
                          .n_frozen_layers = section->frozen_layers,
                          .dropout = section->dropout,
                          .seed = gec_run_key(run, tuning->name, GEC_DRAW_BATCHES)};
    const GecTrainingSet *dev = gec_training_set_of(run->data->dev, gec_run_threads(run), arena, err);
    bool ok = dev &&
              label_sentences(run, tuning, tuning->pairs, section->max_pieces, arena, &spec.train, err) &&
              label_sentences(run, tuning, dev, INT_MAX, arena, &spec.dev, err);
    return ok ? gec_tuning_task(&spec, arena, err) : NULL;
}

static bool train(GecStageContext *context, const Tuning *tuning, GecTask *task, GecLoopState *state,
                  GecError *err)
{
    const GecTuningSection *section = tuning->section;
    GecLoopSettings settings = {
        .unit = tuning->unit,
        .select = GEC_SELECT_LAST,
        .trainer = {.beta1 = 0.9f,
                    .beta2 = 0.999f,
                    .clip_norm = section->clip_norm,
                    .weight_decay = section->weight_decay},
        .schedule = {.kind = GEC_SCHEDULE_POLYNOMIAL, .lr = section->lr, .warmup = section->warmup},
        .max_epochs = section->epochs,
        .max_updates = section->max_updates,
        .batches_per_update = section->update_freq,
    };
    return gec_stage_train_loop(context, task, settings, state, err);
}

// With how the training text was cut, so that `detect` can cut raw text likewise.
static bool save(const GecRun *run, const Tuning *tuning, const GecBert *bert, GecArena *arena, GecError *err)
{
    const char *path = gec_run_path(run, tuning->name, ".h5", err);
    GecPairs sample;
    if (!path || !gec_training_set_sample(tuning->pairs, GEC_STYLE_SAMPLE, arena, &sample, err))
        return false;
    GecTextStyle found = gec_style_of_sources(&sample.items->source, sample.count, sizeof(GecPair));
    if (run->origins->bert.store && !gec_run_text_style(run, tuning->pairs, &found, err)) // of model.init
        return false;
    json_t *style = gec_json_made(gec_text_style_json(found), err);
    GecStoreWriter *writer = style ? gec_store_create(path, gec_bert_format, err) : NULL;
    bool ok = writer && gec_bert_put(writer, bert, run->origins->bert.vocab, err) &&
              gec_store_put_json(writer, "text_style", style, err);
    json_decref(style);
    return gec_store_finish(writer, ok, err);
}

static bool score_detection(const GecRun *run, const GecBert *bert, GecArena *arena, GecMeasurement *result,
                            GecError *err)
{
    GecWords sentences = {GEC_NEW(arena, const char *, run->data->dev.count, err), run->data->dev.count};
    if (!sentences.items)
        return false;
    for (size_t i = 0; i < sentences.count; i++)
        sentences.items[i] = run->data->dev.items[i].source;
    GecBertReader reader = {bert, run->origins->bert.vocab, .tape = gec_tape_new(run->env->device, err)};
    const float *chance = reader.tape ? gec_words_detect(&reader, sentences, arena, err) : NULL;
    gec_tape_free(reader.tape);
    if (!chance)
        return false;
    GecCounts counts = {0};
    for (const GecPair *pair = run->data->dev.items; pair < run->data->dev.items + run->data->dev.count;
         pair++)
        for (int word = 0; word < pair->n_words; word++) {
            bool is_found = *chance++ > GEC_WRONG_ABOVE, is_wrong = pair->is_wrong[word];
            counts = gec_counts_add(
                counts, (GecCounts){is_found && is_wrong, is_found && !is_wrong, !is_found && is_wrong});
        }
    result->score = gec_score_of_counts(counts);
    gec_print_score("ged", "dev", &gec_metric_ged, &result->score);
    return gec_run_dev_method(run, run->data->dev.count, &result->method, err);
}

static bool tune(GecStageContext *context, Tuning tuning, GecMeasurement *result, GecError *err)
{
    const GecRun *run = context->run;
    GecLoopState state = {0};
    GecBert *bert = gec_run_open_bert(run, tuning.name, tuning.head, err);
    GecTask *task = bert ? make_task(run, &tuning, bert, context->arena, err) : NULL;
    bool ok = task && train(context, &tuning, task, &state, err);
    if (ok && gec_ranks_is_leader(run->env->ranks))
        ok = save(run, &tuning, bert, context->arena, err) &&
             (tuning.head != GEC_BERT_GED_HEAD || score_detection(run, bert, context->arena, result, err));
    result->training.updates = state.n_updates;
    result->training.dev_loss = state.selected_dev_loss;
    gec_bert_free(bert);
    return ok;
}

static bool has_mlm(const GecStageContext *context)
{
    return context->run->config->mlm.enabled;
}

static GecCost estimate_mlm(const GecStageContext *context)
{
    const GecRun *run = context->run;
    return gec_tuning_cost(run, &run->config->mlm, run->data->mlm, GEC_BERT_MLM_HEAD);
}

static bool run_mlm(GecStageContext *context, void *result, GecError *err)
{
    return tune(context, mlm_of(context->run), result, err);
}

static bool has_ged(const GecStageContext *context)
{
    return context->run->config->ged.enabled;
}

static GecCost estimate_ged(const GecStageContext *context)
{
    const GecRun *run = context->run;
    return gec_tuning_cost(run, &run->config->ged, run->data->ged, GEC_BERT_GED_HEAD);
}

static bool run_ged(GecStageContext *context, void *result, GecError *err)
{
    return tune(context, ged_of(context->run), result, err);
}

const GecStage gec_stage_mlm = {
    .name = "mlm",
    .output = "mlm.h5",
    .keys = GEC_NAMES("run.seed", "run.precision", "data.dev", "bert.model", "mlm."),
    .trains = true,
    .is_enabled = has_mlm,
    .estimate = estimate_mlm,
    GEC_RESULT(GecMeasurement, gec_measurement_fields),
    .run = run_mlm,
};

const GecStage gec_stage_ged = {
    .name = "ged",
    .output = "ged.h5",
    .reads = GEC_NAMES("mlm"),
    .keys = GEC_NAMES("run.seed", "run.precision", "data.dev", "bert.model", "ged."),
    .trains = true,
    .is_enabled = has_ged,
    .estimate = estimate_ged,
    GEC_RESULT(GecMeasurement, gec_measurement_fields),
    .run = run_ged,
};
