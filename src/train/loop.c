#include "train/loop.h"

#include <math.h>

#include "base/files.h"
#include "base/json.h"
#include "base/progress.h"
#include "tensor/weights_file.h"
#include "train/interruption.h"
#include "train/log.h"

// Logging waits for the device, which costs a GPU far more of its time.
enum { CPU_UPDATES_PER_LOG = 10, GPU_UPDATES_PER_LOG = 50 };

typedef struct {
    const GecLoopSettings *settings;
    GecLoopState *state;
    GecTask *task;
    GecTrainer *trainer;
    const GecRanks *ranks;
    bool is_leader;
    GecProgress *progress;
    int n_planned_updates; // of a stream, an estimate
    int max_updates, n_logged_updates;
    double lr, started_at, checkpointed_at, logged_at;
    char note[96];
} Loop;

static bool save_checkpoint(Loop *loop, GecError *err)
{
    const GecLoopState *state = loop->state;
    json_t *position = json_pack(
        "{si si si sb sf si si sf sf}", "updates", state->n_updates, "epochs", state->n_epochs, "batches",
        state->n_batches, "has_best", state->plateau.has_best, "best_loss", state->plateau.best_loss, "cuts",
        state->plateau.n_cuts, "kept_epoch", state->selected_epoch, "kept_dev_loss", state->selected_dev_loss,
        "seconds", state->earlier_seconds + gec_clock_seconds() - loop->started_at);
    position =
        gec_json_merged(position, json_pack("{si si sf}", "validations", state->n_validations, "kept_update",
                                            state->selected_update, "kept_f", state->selected_f));
    const GecStream *stream = loop->task->stream;
    if (stream)
        position = gec_json_merged(position, json_pack("{so}", "stream", stream->position(stream)));
    if (!position)
        return gec_fail(err, "out of memory");
    GecStoreWriter *writer = gec_store_create(loop->settings->checkpoint_path, gec_checkpoint_format, err);
    bool ok = writer && gec_store_put_json(writer, "position", position, err) &&
              gec_trainer_put(writer, loop->trainer, err);
    json_decref(position);
    ok = gec_store_finish(writer, ok, err);
    loop->checkpointed_at = gec_clock_seconds();
    return ok;
}

static bool load_checkpoint(Loop *loop, GecError *err)
{
    const char *path = loop->settings->checkpoint_path;
    GecLoopState *state = loop->state;
    GecStore *store = gec_store_open(path, gec_checkpoint_format, err);
    json_t *position = store ? gec_store_get_json(store, "position", err) : NULL;
    GecStream *stream = loop->task->stream;
    int has_best = false;
    bool is_whole =
        position && gec_json_unpack(position, err, "{si si si sb sF si si sF sF s?i s?i s?F}", "updates",
                                    &state->n_updates, "epochs", &state->n_epochs, "batches",
                                    &state->n_batches, "has_best", &has_best, "best_loss",
                                    &state->plateau.best_loss, "cuts", &state->plateau.n_cuts, "kept_epoch",
                                    &state->selected_epoch, "kept_dev_loss", &state->selected_dev_loss,
                                    "seconds", &state->earlier_seconds, "validations", &state->n_validations,
                                    "kept_update", &state->selected_update, "kept_f", &state->selected_f);
    bool ok = is_whole || (position && !gec_is_out_of_memory(err));
    if (ok && (!is_whole || (!stream && (size_t)state->n_batches >= loop->task->n_train_batches)))
        ok = gec_fail(err, "%s is not a checkpoint of this run; delete it to start the stage again", path);
    state->plateau.has_best = has_best;
    ok = ok && gec_trainer_get(store, loop->trainer, err) &&
         (!stream || stream->seek(stream, json_object_get(position, "stream"), err));
    json_decref(position);
    gec_store_close(store);
    if (ok)
        fprintf(stderr, "%s: resuming after update %d\n", loop->settings->stage, state->n_updates);
    return ok;
}

static bool fail_diverged(const Loop *loop, GecError *err)
{
    const char *stage = loop->settings->stage;
    return gec_fail(err,
                    "the loss, its gradient or the weights stopped being finite by update %d, and nothing of "
                    "that was saved; "
                    "try a lower %s.lr, a longer %s.warmup or a lower %s.clip_norm",
                    loop->state->n_updates, stage, stage, stage);
}

// A finite gradient can still carry the weights or Adam's moments past the largest float.
static bool check_finite(const Loop *loop, GecError *err)
{
    bool is_finite;
    return gec_trainer_is_finite(loop->trainer, &is_finite, err) && (is_finite || fail_diverged(loop, err));
}

static bool fail_interrupted(const Loop *loop, GecError *err)
{
    return gec_fail(err, "interrupted after update %d, which is saved; the same command resumes",
                    loop->state->n_updates);
}

static bool show_watcher(const Loop *loop, const json_t *record, GecError *err)
{
    GecLogWatcher watcher = loop->settings->watcher;
    return !watcher.see || watcher.see(watcher.context, record, err);
}

// Takes the reference.
static bool log_record(const Loop *loop, json_t *record, GecError *err)
{
    bool ok =
        gec_log_append(loop->settings->log_path, json_incref(record), err) && show_watcher(loop, record, err);
    json_decref(record);
    return ok;
}

// Checks and logs the updates since the last log line.
static bool log_metrics(Loop *loop, GecError *err)
{
    const GecLoopState *state = loop->state;
    if (loop->n_logged_updates == state->n_updates)
        return true;
    GecTrainerMetrics metrics;
    if (!gec_trainer_metrics(loop->trainer, &metrics, err))
        return false;
    loop->n_logged_updates = state->n_updates;
    if (!loop->is_leader)
        return true;
    if (!metrics.is_finite)
        return fail_diverged(loop, err);
    double now = gec_clock_seconds(), rate = (double)metrics.n_labels / (now - loop->logged_at);
    snprintf(loop->note, sizeof loop->note, "loss %.3f, %.0f %s/s", metrics.loss, rate, loop->settings->unit);
    loop->logged_at = now;
    return log_record(loop,
                      json_pack("{ss si si sf sf sf sf}", "stage", loop->settings->stage, "update",
                                state->n_updates, "epoch", state->n_epochs + 1, "loss", metrics.loss, "lr",
                                loop->lr, "gradient_norm", metrics.gradient_norm, "labels_per_s",
                                round(rate)),
                      err);
}

static bool end_epoch(Loop *loop, GecError *err)
{
    const GecLoopSettings *settings = loop->settings;
    GecLoopState *state = loop->state;
    double dev_loss;
    if (!log_metrics(loop, err) || !gec_trainer_dev_loss(loop->trainer, &dev_loss, err))
        return false;
    if (loop->is_leader && !isfinite(dev_loss))
        return fail_diverged(loop, err);
    loop->logged_at = gec_clock_seconds();
    state->n_epochs++;
    state->n_batches = 0;
    gec_plateau_observe(&state->plateau, dev_loss);
    bool selects = settings->select == GEC_SELECT_LOSS;
    if (!selects || !state->selected_epoch || dev_loss < state->selected_dev_loss) {
        state->selected_epoch = state->n_epochs;
        state->selected_dev_loss = dev_loss;
    }
    if (!loop->is_leader)
        return true;
    if (selects && state->selected_epoch == state->n_epochs &&
        !gec_snapshot_save(settings->snapshot_stem, 0, loop->task->weights, err))
        return false;
    gec_progress_clear(loop->progress);
    fprintf(stderr, "%s: epoch %d, update %d: dev loss %.4f\n", settings->stage, state->n_epochs,
            state->n_updates, dev_loss);
    return log_record(loop,
                      json_pack("{ss si si sf}", "stage", settings->stage, "update", state->n_updates,
                                "epoch", state->n_epochs, "dev_loss", dev_loss),
                      err);
}

// Averaged snapshots replace the oldest. A resumed run writes the later ones again, with the same weights.
static bool snapshot_if_selected(Loop *loop, double f, GecError *err)
{
    const GecLoopSettings *settings = loop->settings;
    GecLoopState *state = loop->state;
    if (settings->select == GEC_SELECT_AVERAGE)
        return gec_snapshot_save(settings->snapshot_stem, (state->n_validations - 1) % settings->n_averaged,
                                 loop->task->weights, err);
    if (settings->select != GEC_SELECT_F || (state->selected_update && f < state->selected_f))
        return true;
    state->selected_update = state->n_updates;
    state->selected_f = f;
    return gec_snapshot_save(settings->snapshot_stem, 0, loop->task->weights, err);
}

static bool validate(Loop *loop, GecError *err)
{
    const GecLoopSettings *settings = loop->settings;
    GecLoopState *state = loop->state;
    GecCounts counts;
    state->n_validations++;
    if (!loop->is_leader)
        return true;
    double started_at = gec_clock_seconds();
    if (!check_finite(loop, err) || !settings->validation.score(settings->validation.context, &counts, err))
        return false;
    double precision = gec_precision(counts), recall = gec_recall(counts),
           f = gec_f_score(counts, GEC_STANDARD_BETA);
    gec_progress_clear(loop->progress);
    fprintf(stderr, "%s: update %d: dev sample: precision %.1f, recall %.1f, F0.5 %.1f\n", settings->stage,
            state->n_updates, 100 * precision, 100 * recall, 100 * f);
    bool ok = snapshot_if_selected(loop, f, err) &&
              log_record(loop,
                         json_pack("{ss si si sf sf sf}", "stage", settings->stage, "update",
                                   state->n_updates, "epoch", state->n_epochs + 1, "dev_precision", precision,
                                   "dev_recall", recall, "dev_f", f),
                         err);
    loop->logged_at += gec_clock_seconds() - started_at;
    return ok;
}

// The validations that an epoch has had by its batch `n_batches`.
static size_t count_validations(const Loop *loop, int n_batches)
{
    return (size_t)n_batches * loop->settings->validation.per_epoch / loop->task->n_train_batches;
}

static bool update_once(Loop *loop, GecError *err)
{
    GecLoopState *state = loop->state;
    size_t n_left = loop->task->stream ? SIZE_MAX : loop->task->n_train_batches - state->n_batches;
    loop->lr = gec_learning_rate(&loop->settings->schedule, state->plateau, state->n_updates,
                                 loop->n_planned_updates);
    GecUpdate update = {.number = state->n_updates + 1,
                        .lr = loop->lr,
                        .epoch = state->n_epochs,
                        .first_batch = state->n_batches,
                        .n_batches = GEC_MIN((size_t)loop->settings->batches_per_update, n_left)};
    if (!gec_trainer_update(loop->trainer, update, err))
        return false;
    state->n_updates++;
    state->n_batches += (int)update.n_batches;
    bool is_gpu = gec_weights_device(loop->task->weights)->is_gpu;
    if (state->n_updates % (is_gpu ? GPU_UPDATES_PER_LOG : CPU_UPDATES_PER_LOG) == 0 &&
        !log_metrics(loop, err))
        return false;
    gec_progress_update(loop->progress, state->n_updates, *loop->note ? loop->note : NULL);
    return true;
}

// Any rank may have been interrupted, but only rank 0's clock counts.
static bool checkpoint_if_due(Loop *loop, bool ends_epoch, GecError *err)
{
    // On a GPU, writing a checkpoint can take longer than an epoch.
    ends_epoch &= !gec_weights_device(loop->task->weights)->is_gpu;
    bool is_late = gec_clock_seconds() - loop->checkpointed_at >= loop->settings->checkpoint_seconds;
    double votes[] = {gec_is_interrupted(), loop->is_leader && is_late};
    gec_ranks_sum(loop->ranks, votes, GEC_COUNT(votes));
    bool must_stop = votes[0] > 0, is_due = votes[1] > 0;
    if (!ends_epoch && !is_due && !must_stop)
        return true;
    if (!log_metrics(loop, err) || (loop->is_leader && !check_finite(loop, err)) ||
        !gec_trainer_check_ranks(loop->trainer, err))
        return false;
    return !loop->is_leader || (save_checkpoint(loop, err) && (!must_stop || fail_interrupted(loop, err)));
}

static bool restore_selected(Loop *loop, GecError *err)
{
    const GecLoopSettings *settings = loop->settings;
    GecLoopState *state = loop->state;
    GecWeights *weights = loop->task->weights;
    if (settings->select == GEC_SELECT_LOSS || settings->select == GEC_SELECT_LAST)
        return !loop->is_leader || state->selected_epoch == state->n_epochs ||
               gec_snapshots_load_mean(settings->snapshot_stem, 1, weights, err);
    // These weights have no dev loss yet, and every rank takes part in finding it.
    int count =
        settings->select == GEC_SELECT_AVERAGE ? GEC_MIN(state->n_validations, settings->n_averaged) : 1;
    gec_ranks_barrier(loop->ranks);
    return gec_snapshots_load_mean(settings->snapshot_stem, count, weights, err) &&
           gec_trainer_dev_loss(loop->trainer, &state->selected_dev_loss, err);
}

static bool run_updates(Loop *loop, GecError *err)
{
    const GecLoopSettings *settings = loop->settings;
    GecLoopState *state = loop->state;
    const GecTask *task = loop->task;
    while (state->n_updates < loop->max_updates && state->n_epochs < settings->max_epochs &&
           !gec_schedule_has_ended(&settings->schedule, state->plateau)) {
        size_t n_validated = count_validations(loop, state->n_batches);
        if (!update_once(loop, err))
            return false;
        bool ends_epoch =
            (task->stream ? task->stream->ends_epoch : (size_t)state->n_batches == task->n_train_batches) ||
            state->n_updates == loop->max_updates;
        bool validates = settings->validation.per_epoch &&
                         (ends_epoch || count_validations(loop, state->n_batches) > n_validated);
        if ((validates && !validate(loop, err)) || (ends_epoch && !end_epoch(loop, err)) ||
            !checkpoint_if_due(loop, ends_epoch, err))
            return false;
    }
    if (!state->selected_epoch) // no update was asked for
        return gec_trainer_dev_loss(loop->trainer, &state->selected_dev_loss, err);
    return restore_selected(loop, err);
}

static bool run_interruptibly(Loop *loop, GecError *err)
{
    GecInterruptionWatch watch = gec_interruption_watch();
    loop->progress = gec_progress_start(loop->settings->stage, "updates", loop->n_planned_updates);
    gec_progress_resume(loop->progress, loop->state->n_updates);
    bool ok = run_updates(loop, err);
    gec_progress_end(loop->progress);
    gec_interruption_unwatch(&watch);
    return ok && (!loop->is_leader || !gec_is_interrupted() || fail_interrupted(loop, err));
}

bool gec_train_loop(GecTask *task, const GecLoopSettings *settings, GecLoopState *state, GecError *err)
{
    *state = (GecLoopState){0};
    double updates_per_epoch = ceil((double)task->n_train_batches / settings->batches_per_update);
    Loop loop = {.settings = settings,
                 .state = state,
                 .task = task,
                 .trainer = gec_trainer_new(task, settings->trainer, err),
                 .ranks = settings->trainer.ranks,
                 .is_leader = gec_ranks_is_leader(settings->trainer.ranks),
                 .n_planned_updates =
                     (int)fmin(settings->max_updates, settings->max_epochs * updates_per_epoch)};
    // A polynomial schedule has reached 0 at the estimated end.
    loop.max_updates =
        settings->schedule.kind == GEC_SCHEDULE_POLYNOMIAL ? loop.n_planned_updates : settings->max_updates;
    bool ok =
        loop.trainer && (!gec_file_exists(settings->checkpoint_path) || load_checkpoint(&loop, err)) &&
        gec_trainer_check_ranks(loop.trainer, err) &&
        (!loop.is_leader || (gec_log_rewind(settings->log_path, settings->stage, state->n_updates, err) &&
                             show_watcher(&loop, NULL, err)));
    loop.n_logged_updates = state->n_updates;
    loop.started_at = loop.checkpointed_at = loop.logged_at = gec_clock_seconds();
    ok = ok && run_interruptibly(&loop, err);
    gec_trainer_free(loop.trainer);
    return ok;
}
