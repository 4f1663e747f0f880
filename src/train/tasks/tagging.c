#include "train/tasks/tagging.h"

#include "base/random.h"
#include "nn/loss.h"
#include "tagger/labels.h"
#include "tagger/tagged.h"

// In place of GECToR's cold epochs, in which only the new heads learn, at a high rate.
static const float HEAD_SPEEDUP = 10;

// A change that takes several passes is shown, this often, with its first step made.
static const float LATER_PASS_CHANCE = 0.3f;
enum { MAX_STEPS_MADE = 3, PASS_SITE = 2 }; // past the sites of the batches' order

typedef struct {
    GecTask task;
    GecTaggingSpec spec;
    GecEpochOrder order;
} TaggingTask;

// Leaves *source as it is if it makes no step.
static bool make_steps(const GecTagSet *set, GecLabelledWords labelled, uint64_t key, GecArena *arena,
                       const char **source, GecError *err)
{
    GecWordTag *tags = GEC_NEW(arena, GecWordTag, labelled.words.count + 1, err);
    bool makes_any = false;
    for (size_t w = 0; tags && w <= labelled.words.count; w++)
        if (labelled.labels[w].later && gec_random_uniform(key, w) < LATER_PASS_CHANCE) {
            tags[w].name = labelled.labels[w].tag;
            makes_any = true;
        }
    GecTagged changed;
    return tags && (!makes_any ||
                    (gec_tags_apply(set, (GecTagged){labelled.words, NULL}, tags, arena, &changed, err) &&
                     (*source = gec_words_join(changed.words, arena, err))));
}

static bool label_example(const GecTaggingSpec *spec, GecBatchId id, uint32_t index, uint32_t pair_number,
                          GecArena *arena, GecLabelledWords *labelled, GecError *err)
{
    const GecPair *stored =
        gec_training_set_read(id.is_dev ? spec->dev.pairs : spec->train.pairs, pair_number, 1, arena, err);
    if (!stored)
        return false;
    GecPair pair = *stored;
    if (!id.is_dev && spec->renew &&
        !(pair.source = spec->renew(spec->renew_context, id.epoch, index, pair.source, arena, err)))
        return false;
    GecLabeller labeller = {spec->annotator, .set = spec->tagger->tags};
    uint64_t key = gec_random_key(gec_random_key(gec_random_key(spec->seed, PASS_SITE), id.epoch), index);
    const char *labelled_source = NULL;
    for (int step = 0; pair.source != labelled_source; step++) {
        if (!gec_label_pair(&labeller, pair, arena, labelled, err))
            return false;
        labelled_source = pair.source;
        if (!id.is_dev && labelled->labels && step < MAX_STEPS_MADE &&
            !make_steps(labeller.set, *labelled, gec_random_key(key, step), arena, &pair.source, err))
            return false;
    }
    return true;
}

typedef struct {
    GecWords *sentences;
    const GecWordLabel **labels; // for each sentence, as GecLabelledWords has them
    int count;
} Batch;

static bool read_batch(TaggingTask *task, GecBatchId id, GecArena *arena, Batch *batch, GecError *err)
{
    const GecTaggingSpec *spec = &task->spec;
    size_t number = id.is_dev ? id.position : gec_epoch_order_at(&task->order, id.epoch, id.position);
    GecExampleBatch examples;
    if (!gec_example_set_batch(id.is_dev ? &spec->dev.examples : &spec->train.examples, number, arena,
                               &examples, err) ||
        !(batch->sentences = GEC_NEW(arena, GecWords, examples.count, err)) ||
        !(batch->labels = GEC_NEW(arena, const GecWordLabel *, examples.count, err)))
        return false;
    for (size_t i = 0; i < examples.count; i++) {
        GecLabelledWords labelled = {0};
        if (!label_example(spec, id, examples.indices[i], examples.pair_numbers[i], arena, &labelled, err))
            return false;
        batch->sentences[batch->count] = labelled.words;
        batch->labels[batch->count] = labelled.labels;
        batch->count += labelled.labels != NULL;
    }
    return true;
}

static int tagging_loss(GecTask *base, GecTape *tape, GecBatchId id, GecLossSums *sums)
{
    TaggingTask *task = (TaggingTask *)base;
    const GecTagger *tagger = task->spec.tagger;
    Batch batch = {0};
    GecError problem;
    if (!read_batch(task, id, gec_tape_arena(tape), &batch, &problem)) {
        gec_tape_fail(tape, &problem);
        return 0;
    }
    GecTaggerInput input =
        batch.count ? gec_tagger_input(tape, tagger, batch.sentences, batch.count) : (GecTaggerInput){0};
    int32_t *tags = gec_tape_scratch(tape, input.n_rows, sizeof *tags),
            *errors = gec_tape_scratch(tape, input.n_rows, sizeof *errors);
    if (!input.rows || !tags || !errors)
        return 0;
    for (int i = 0, row = 0; i < batch.count; i++)
        for (int w = 0; w < input.n_read[i]; w++, row++) {
            const char *tag = batch.labels[i][w].tag;
            int known = gec_tag_id(tagger->tags, tag ? tag : GEC_TAG_KEEP);
            tags[row] = known < 0 ? gec_tag_unknown_id(tagger->tags) : known;
            errors[row] = tag ? GEC_LABEL_WRONG : GEC_LABEL_CORRECT;
        }
    GecTensor *states = gec_bert_encode(tape, tagger->bert, &input.pieces, task->spec.dropout);
    gec_cross_entropy(tape, gec_bert_predict(tape, tagger->bert, states, input.rows, input.n_rows, 0),
                      gec_tape_upload(tape, errors, input.n_rows, sizeof *errors), 0, sums);
    gec_cross_entropy(tape, gec_bert_predict_tags(tape, tagger->bert, states, input.rows, input.n_rows),
                      gec_tape_upload(tape, tags, input.n_rows, sizeof *tags), task->spec.smoothing, sums);
    return input.n_rows;
}

GecTask *gec_tagging_task(const GecTaggingSpec *spec, GecArena *arena, GecError *err)
{
    const GecBert *bert = spec->tagger->bert;
    TaggingTask *task = GEC_NEW(arena, TaggingTask, 1, err);
    if (!task || !gec_epoch_order_init(&task->order, spec->train.examples.n_batches, spec->seed, arena, err))
        return NULL;
    task->spec = *spec;
    task->task = (GecTask){.weights = gec_bert_weights(bert),
                           .first_trained = gec_bert_first_trained(bert, spec->n_frozen_layers),
                           .n_train_batches = spec->train.examples.n_batches,
                           .n_dev_batches = spec->dev.examples.n_batches,
                           .loss = tagging_loss,
                           .first_of_head = gec_bert_first_of_head(bert),
                           .head_speedup = HEAD_SPEEDUP};
    return &task->task;
}
