#include "train/trainer.h"

#include <math.h>
#include <stdlib.h>

#include "nn/linear.h"
#include "tensor/pool.h"
#include "tensor/weights_file.h"
#include "train/ranks/buckets.h"

static const float ADAM_EPSILON = 1e-8f;

enum { CHUNK = 1 << 14 }; // values that are brought to the host at once

// The little that lives on the device besides weights and moments.
typedef struct {
    GecLossSums sums;
    GecAdamOutcome outcome;
    GecAdamStep step, head_step;
} Meters;

struct GecTrainer {
    GecTask *task;
    GecTrainerSettings settings;
    GecDevice *device;
    GecTape *tape;
    GecAdam adam;
    Meters *meters;
    GecBuckets buckets;     // with ranks
    size_t n_labels_unread; // of this rank
};

GecTrainer *gec_trainer_new(GecTask *task, GecTrainerSettings settings, GecError *err)
{
    GecTrainer *trainer = calloc(1, sizeof *trainer);
    if (!trainer) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    GecDevice *device = gec_weights_device(task->weights);
    *trainer = (GecTrainer){.task = task, .settings = settings, .device = device};
    GecAdam *adam = &trainer->adam;
    GecTrainable trainable;
    if (!gec_weights_train_from(task->weights, task->first_trained, &trainable, err) ||
        !(adam->m = gec_device_zeros(device, trainable.count * sizeof(float), err)) ||
        !(adam->v = gec_device_zeros(device, trainable.count * sizeof(float), err)) ||
        !(trainer->meters = gec_device_zeros(device, sizeof(Meters), err)) ||
        !(trainer->tape = gec_tape_new(device, err))) {
        gec_trainer_free(trainer);
        return NULL;
    }
    *adam = (GecAdam){.weights = trainable.weights,
                      .gradients = trainable.gradients,
                      .m = adam->m,
                      .v = adam->v,
                      .compute_copy = trainable.compute_copy,
                      .count = trainable.count,
                      .beta1 = settings.beta1,
                      .beta2 = settings.beta2,
                      .epsilon = ADAM_EPSILON,
                      .clip_norm = settings.clip_norm,
                      .step = &trainer->meters->step,
                      .outcome = &trainer->meters->outcome};
    trainer->buckets = (GecBuckets){.all_reduce = gec_ranks_all_reduce(settings.ranks),
                                    .device = device,
                                    .gradients = trainable.gradients,
                                    .count = trainable.count};
    return trainer;
}

void gec_trainer_free(GecTrainer *trainer)
{
    if (!trainer)
        return;
    GecDevice *device = trainer->device;
    device->ops.release(device, trainer->adam.m);
    device->ops.release(device, trainer->adam.v);
    device->ops.release(device, trainer->meters);
    gec_tape_free(trainer->tape);
    free(trainer);
}

// Adds the gradients of the update's batch i.
static bool run_batch(GecTrainer *trainer, GecUpdate update, size_t i, GecError *err)
{
    const GecRanks *ranks = trainer->settings.ranks;
    bool sends = ranks && i + gec_ranks_info(ranks).n_ranks >=
                              update.n_batches; // the all-reduce starts in this rank's last batch
    uint64_t update_key = gec_random_key(trainer->settings.seed, update.number);
    gec_tape_begin(trainer->tape, (GecPass){.records = true,
                                            .is_training = true,
                                            .key = gec_random_key(update_key, i),
                                            .on_final = sends ? gec_buckets_send : NULL,
                                            .listener = &trainer->buckets});
    GecBatchId batch = {.epoch = update.epoch, .position = update.first_batch + i};
    trainer->n_labels_unread +=
        trainer->task->loss(trainer->task, trainer->tape, batch, &trainer->meters->sums);
    return gec_tape_backward(trainer->tape, err);
}

// A rank that had no batch sends zeros.
static bool sum_over_ranks(GecTrainer *trainer, double *n_labels, GecError *err)
{
    gec_buckets_send(&trainer->buckets, NULL);
    gec_ranks_sum(trainer->settings.ranks, n_labels, 1);
    return gec_buckets_finish(&trainer->buckets, err);
}

// Returns how many weights come before the head.
static size_t update_head(GecTrainer *trainer, GecAdamStep step)
{
    const GecTask *task = trainer->task;
    size_t first = task->first_of_head->offset - task->first_trained->offset;
    GecAdam adam = trainer->adam;
    adam.weights += first;
    adam.gradients += first;
    adam.m += first;
    adam.v += first;
    adam.count -= first;
    adam.step = &trainer->meters->head_step;
    if (adam.compute_copy)
        adam.compute_copy =
            (char *)adam.compute_copy + first * gec_dtype_bytes(trainer->device->compute_type);
    step.step_size *= task->head_speedup;
    GEC_RUN(trainer->tape, upload, &trainer->meters->head_step, &step, sizeof step);
    GEC_RUN(trainer->tape, adam, &adam);
    return first;
}

bool gec_trainer_update(GecTrainer *trainer, GecUpdate update, GecError *err)
{
    const GecTrainerSettings *settings = &trainer->settings;
    GecTape *tape = trainer->tape;
    size_t n_earlier_labels = trainer->n_labels_unread;
    GecStream *stream = trainer->task->stream;
    for (size_t i = 0; i < update.n_batches; i++) {
        if (stream && !stream->next(stream, err))
            return false;
        if (gec_ranks_is_mine(settings->ranks, i) && !run_batch(trainer, update, i, err))
            return false;
        if (stream && stream->ends_epoch)
            break;
    }
    double n_labels = (double)(trainer->n_labels_unread - n_earlier_labels);
    if (settings->ranks && !sum_over_ranks(trainer, &n_labels, err))
        return false;
    double bias_correction =
        sqrt(1 - pow(settings->beta2, update.number)) / (1 - pow(settings->beta1, update.number));
    GecAdamStep step = {.gradient_scale = 1 / (float)fmax(n_labels, 1),
                        .step_size = (float)(update.lr * bias_correction),
                        .decay = (float)(update.lr * settings->weight_decay)};
    GecAdam adam = trainer->adam;
    if (trainer->task->first_of_head)
        adam.count = update_head(trainer, step);
    GEC_RUN(tape, upload, &trainer->meters->step, &step, sizeof step);
    if (adam.count)
        GEC_RUN(tape, adam, &adam);
    return true;
}

bool gec_trainer_metrics(GecTrainer *trainer, GecTrainerMetrics *metrics, GecError *err)
{
    GecDevice *device = trainer->device;
    Meters meters = {0};
    device->ops.download(device, &meters, trainer->meters, sizeof meters);
    device->ops.clear(device, trainer->meters, sizeof meters);
    double sums[] = {meters.sums.loss, (double)trainer->n_labels_unread};
    gec_ranks_sum(trainer->settings.ranks, sums, GEC_COUNT(sums));
    double loss = sums[0], n_labels = sums[1];
    *metrics = (GecTrainerMetrics){.loss = loss / fmax(n_labels, 1),
                                   .gradient_norm = meters.outcome.gradient_norm,
                                   .n_labels = (size_t)n_labels,
                                   .is_finite = isfinite(loss) && meters.outcome.n_refused == 0};
    trainer->n_labels_unread = 0;
    return device->ops.wait(device, err);
}

bool gec_trainer_dev_loss(GecTrainer *trainer, double *loss, GecError *err)
{
    GecTask *task = trainer->task;
    for (size_t position = 0; position < task->n_dev_batches; position++) {
        if (!gec_ranks_is_mine(trainer->settings.ranks, position))
            continue;
        gec_tape_begin(trainer->tape, (GecPass){0});
        GecBatchId batch = {.is_dev = true, .position = position};
        trainer->n_labels_unread += task->loss(task, trainer->tape, batch, &trainer->meters->sums);
        if (!gec_tape_check(trainer->tape, err))
            return false;
    }
    GecTrainerMetrics metrics;
    bool ok = gec_trainer_metrics(trainer, &metrics, err);
    *loss = metrics.loss;
    return ok;
}

// The device sums them, since a sum is finite only if all its terms are. v overflows before m, so m needs no
// check.
bool gec_trainer_is_finite(const GecTrainer *trainer, bool *is_finite, GecError *err)
{
    GecTape *tape = trainer->tape;
    const GecAdam *adam = &trainer->adam;
    int n_rows = (int)(adam->count / GEC_WEIGHTS_ALIGNMENT);
    gec_tape_begin(tape, (GecPass){0});
    GecTensor *sums = gec_tensor_new_f32(tape, 1, GEC_WEIGHTS_ALIGNMENT);
    if (sums) {
        GEC_RUN(tape, clear, sums->value.data, gec_matrix_bytes(sums->value));
        for (int n = 0; n < 2; n++)
            GEC_RUN(tape, add_column_sums,
                    &(GecColumnSums){
                        gec_matrix(n ? adam->v : adam->weights, n_rows, GEC_WEIGHTS_ALIGNMENT, GEC_F32),
                        sums->value});
    }
    const float *values = gec_tensor_download(tape, sums);
    *is_finite = true;
    for (int i = 0; values && i < GEC_WEIGHTS_ALIGNMENT; i++)
        *is_finite &= (bool)isfinite(values[i]);
    return gec_tape_check(tape, err) && trainer->device->ops.wait(trainer->device, err);
}

bool gec_trainer_check_ranks(const GecTrainer *trainer, GecError *err)
{
    const GecRanks *ranks = trainer->settings.ranks;
    if (!ranks)
        return true;
    GecDevice *device = trainer->device;
    const GecAdam *adam = &trainer->adam;
    uint32_t bits[CHUNK];
    uint64_t own = 0;
    for (size_t first = 0; first < adam->count; first += CHUNK) {
        size_t count = GEC_MIN(adam->count - first, CHUNK);
        device->ops.download(device, bits, adam->weights + first, count * sizeof *bits);
        for (size_t i = 0; i < count; i++)
            own += bits[i] * (2 * (first + i) + 1);
    }
    if (!device->ops.wait(device, err))
        return false;
    uint64_t leaders = own;
    gec_ranks_broadcast(ranks, &leaders, sizeof leaders);
    return !gec_ranks_any(ranks, own != leaders) || !gec_ranks_is_leader(ranks) ||
           gec_fail(err, "the ranks hold different weights; they need one kind of device, and a run.dir that "
                         "all share");
}

// Moments are stored parameter by parameter, so a checkpoint does not depend on how the block is laid out.
static bool move_moments(const GecTrainer *trainer, GecStoreWriter *writer, const GecStore *store,
                         GecError *err)
{
    GecDevice *device = trainer->device;
    const GecParam *first = trainer->task->first_trained;
    bool ok = true;
    for (const GecParam *param = first; ok && param; param = param->next) {
        size_t n_rows = param->master.n_rows, n_cols = param->master.n_cols,
               size_bytes = n_rows * n_cols * sizeof(float);
        float *values = malloc(size_bytes);
        ok = values || gec_fail(err, "out of memory");
        for (int order = 1; ok && order <= 2; order++) {
            GecName name = gec_name("moment%d/%s", order, param->name);
            float *moment =
                (order == 1 ? trainer->adam.m : trainer->adam.v) + (param->offset - first->offset);
            if (writer) {
                device->ops.download(device, values, moment, size_bytes);
                ok = gec_store_put_matrix(writer, name.text, values, n_rows, n_cols, err);
            } else if ((ok = gec_store_get_matrix(store, name.text, values, n_rows, n_cols, err))) {
                device->ops.upload(device, moment, values, size_bytes);
            }
        }
        free(values);
    }
    return ok && device->ops.wait(device, err);
}

bool gec_trainer_put(GecStoreWriter *writer, const GecTrainer *trainer, GecError *err)
{
    return gec_weights_put(writer, trainer->task->weights, err) && move_moments(trainer, writer, NULL, err);
}

bool gec_trainer_get(const GecStore *store, GecTrainer *trainer, GecError *err)
{
    return gec_weights_get(store, trainer->task->weights, NULL, false, err) &&
           move_moments(trainer, NULL, store, err);
}
