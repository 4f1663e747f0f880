#include "train/tasks/correction.h"

#include <string.h>

typedef struct {
    GecTask task;
    GecCorrectionSpec spec; // cache_bytes counts down
    GecEpochOrder order;
    GecTensor *train_cache, *dev_cache; // BERT's states for each batch, without data until cached; or NULL

} CorrectionTask;

static void cache_states(CorrectionTask *task, GecTape *tape, const GecTensor *states, GecTensor *cached)
{
    GecMatrix copy = gec_matrix(NULL, states->value.n_rows, states->value.n_cols, states->value.dtype);
    size_t size_bytes = (size_t)copy.n_rows * copy.n_cols * gec_dtype_bytes(copy.dtype);
    GecError no_room; // is no failure: the states are computed again
    if (size_bytes > task->spec.cache_bytes ||
        !(copy.data = gec_pool_take(task->spec.cache, size_bytes, &no_room)))
        return;
    GEC_RUN(tape, copy_rows, &(GecCopyRows){.in = states->value, .out = copy, .n_rows = copy.n_rows});
    task->spec.cache_bytes -= size_bytes;
    cached->value = copy;
}

static GecMemory bert_states(CorrectionTask *task, GecTape *tape, const GecPairBatch *batch,
                             GecTensor *cached)
{
    if (cached && cached->value.data) {
        GecPacked pieces = gec_pack_side(tape, batch->examples, batch->n_examples, GEC_SIDE_BERT);
        return (GecMemory){.states = cached, .layout = pieces.layout, .words = pieces.words};
    }
    const GecCorrectionSpec *spec = &task->spec;
    GecMemory bert =
        gec_bert_states(tape, spec->bert, batch->examples, batch->n_examples, spec->bert_dropout);
    if (cached && bert.states && (spec->bert_dropout == 0 || !gec_tape_pass(tape).is_training))
        cache_states(task, tape, bert.states, cached);
    return bert;
}

static bool mask_source(const GecCorrectionSpec *spec, GecTape *tape, int epoch, size_t index, GecIds *source)
{
    enum { MASK_SITE = 2 }; // past those of the batches' order
    int32_t *masked = gec_tape_scratch(tape, source->count, sizeof *masked);
    if (!masked)
        return false;
    uint64_t epoch_key = gec_random_key(gec_random_key(spec->seed, MASK_SITE), epoch);
    gec_mask_source(spec->masker, gec_random_key(epoch_key, index), *source, masked);
    source->items = masked;
    return true;
}

static bool reverse_target(GecTape *tape, GecIds *target)
{
    int32_t *copy = gec_tape_scratch(tape, target->count, sizeof *copy);
    if (!copy)
        return false;
    target->items = memcpy(copy, target->items, target->count * sizeof *copy);
    gec_reverse_pieces(*target);
    return true;
}

static bool read_batch(const GecCorrectionSpec *spec, GecBatchId id, size_t index, GecArena *arena,
                       GecExampleBatch *batch, GecError *err)
{
    if (id.is_dev)
        return gec_example_set_batch(&spec->dev, index, arena, batch, err);
    if (!spec->stream)
        return gec_example_set_batch(&spec->train, index, arena, batch, err) &&
               (!spec->renewal.renew ||
                spec->renewal.renew(spec->renewal.context, id.epoch, *batch, arena, err));
    *batch = (GecExampleBatch){.count = spec->stream->n_examples};
    if (!(batch->examples = GEC_NEW(arena, GecExample, batch->count, err)))
        return false;
    memcpy(batch->examples, spec->stream->examples, batch->count * sizeof *batch->examples);
    return true;
}

static int correction_loss(GecTask *base, GecTape *tape, GecBatchId id, GecLossSums *sums)
{
    CorrectionTask *task = (CorrectionTask *)base;
    const GecCorrectionSpec *spec = &task->spec;
    bool is_shuffled = !id.is_dev && !spec->stream;
    size_t index = is_shuffled ? gec_epoch_order_at(&task->order, id.epoch, id.position) : id.position;
    GecExampleBatch members;
    GecError problem;
    if (!read_batch(spec, id, index, gec_tape_arena(tape), &members, &problem)) {
        gec_tape_fail(tape, &problem);
        return 0;
    }
    GecExample *examples = members.examples;
    for (size_t i = 0; i < members.count; i++)
        if ((spec->masker && is_shuffled && members.indices &&
             !mask_source(spec, tape, id.epoch, members.indices[i], &examples[i].source)) ||
            (spec->is_right_to_left && !reverse_target(tape, &examples[i].target)))
            return 0;

    GecPairBatch batch = {.examples = examples,
                          .n_examples = (int)members.count,
                          .dropouts = spec->dropouts,
                          .smoothing = spec->smoothing};
    GecTensor *cache = id.is_dev ? task->dev_cache : task->train_cache;
    batch.bert = bert_states(task, tape, &batch, cache ? &cache[index] : NULL);
    return gec_transformer_loss(tape, spec->model, &batch, sums);
}

GecTask *gec_correction_task(const GecCorrectionSpec *spec, GecArena *arena, GecError *err)
{
    size_t n_train = spec->train.n_batches, n_dev = spec->dev.n_batches;
    bool caches_training = spec->bert && spec->bert_dropout == 0 && !spec->stream && !spec->renewal.renew;
    CorrectionTask *task = GEC_NEW(arena, CorrectionTask, 1, err);
    if (!task || !gec_epoch_order_init(&task->order, n_train, spec->seed, arena, err) ||
        (caches_training && !(task->train_cache = GEC_NEW(arena, GecTensor, n_train, err))) ||
        !(task->dev_cache = GEC_NEW(arena, GecTensor, n_dev, err)))
        return NULL;
    GecWeights *weights = gec_transformer_weights(spec->model);
    task->task = (GecTask){.weights = weights,
                           .first_trained = gec_transformer_first_trained(spec->model),
                           .n_train_batches = spec->stream ? spec->stream->n_batches : n_train,
                           .n_dev_batches = n_dev,
                           .loss = correction_loss,
                           .stream = spec->stream ? &spec->stream->stream : NULL};
    task->spec = *spec;

    return &task->task;
}
