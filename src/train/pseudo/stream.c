#include "train/pseudo/stream.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"

typedef struct {
    GecShuffleBufferId window; // of the next batch
    json_int_t batch;          // in that window
    json_int_t n_pairs, n_too_long;
    double startup_seconds, waited_seconds;
} State;

typedef struct {
    GecPairStream pairs;
    GecPseudoSpec spec;
    State state;
    const GecShuffleBuffer *current; // or NULL
    GecShuffleBuffer windows[2];
    pthread_t producer;
    bool has_producer;

    pthread_mutex_t lock; // over the rest
    pthread_cond_t changed;
    size_t n_filled, n_used; // windows
    atomic_bool must_stop;
    bool has_failed;
    GecError failure;
} Stream;

static GecShuffleBufferId window_after(const GecPseudoSpec *spec, GecShuffleBufferId id)
{
    return id.number + 1 < gec_shuffle_buffer_count(spec) ? (GecShuffleBufferId){id.epoch, id.number + 1}
                                                          : (GecShuffleBufferId){id.epoch + 1, 0};
}

// Hands over the window just filled, and waits for the other to be used up. False once told to stop.
static bool hand_over(Stream *stream)
{
    pthread_mutex_lock(&stream->lock);
    stream->n_filled++;
    pthread_cond_broadcast(&stream->changed);
    while (stream->n_filled - stream->n_used == GEC_COUNT(stream->windows) && !stream->must_stop)
        pthread_cond_wait(&stream->changed, &stream->lock);
    pthread_mutex_unlock(&stream->lock);
    return !stream->must_stop;
}

static bool produce_epoch(Stream *stream, GecReverse *reverse, GecShuffleBufferId *id, GecError *err)
{
    const GecPseudoSpec *spec = &stream->spec;
    GecCleanReader *reader = gec_clean_reader_open(spec->text, err);
    bool ok = reader && gec_clean_reader_skip(reader, gec_shuffle_buffer_start(spec, id->number), err);
    for (int epoch = id->epoch; ok && id->epoch == epoch; *id = window_after(spec, *id)) {
        GecShuffleBuffer *window = &stream->windows[stream->n_filled % GEC_COUNT(stream->windows)];
        window->id = *id;
        ok = gec_shuffle_buffer_fill(window, spec, reader, reverse, &stream->must_stop, err) &&
             hand_over(stream);
    }
    gec_clean_reader_close(reader);
    return ok;
}

// The consumer waits for the first window, so `state` holds still until then, and HDF5 has one caller.
static void *produce(void *context)
{
    Stream *stream = context;
    GecShuffleBufferId id = stream->state.window;
    GecReverse *reverse = NULL;
    bool ok =
        !stream->spec.reverse.path || (reverse = gec_reverse_open(&stream->spec.reverse, &stream->failure));
    while (ok)
        ok = produce_epoch(stream, reverse, &id, &stream->failure);
    gec_reverse_close(reverse);
    pthread_mutex_lock(&stream->lock);
    stream->has_failed = true;
    pthread_cond_broadcast(&stream->changed);
    pthread_mutex_unlock(&stream->lock);
    return NULL;
}

static bool fail_to_resume(GecError *err)
{
    return gec_fail(err, "the checkpoint does not fit the clean text; delete it to start the stage again");
}

static bool take_window(Stream *stream, GecError *err)
{
    bool is_first = !stream->has_producer;
    int problem = is_first ? pthread_create(&stream->producer, NULL, produce, stream) : 0;
    if (problem)
        return gec_fail(err, "cannot start a thread to make noise: %s", strerror(problem));
    stream->has_producer = true;

    double started_at = gec_clock_seconds();
    pthread_mutex_lock(&stream->lock);
    stream->n_used += !is_first;
    pthread_cond_broadcast(&stream->changed);
    while (stream->n_filled == stream->n_used && !stream->has_failed)
        pthread_cond_wait(&stream->changed, &stream->lock);
    bool is_filled = stream->n_filled > stream->n_used;
    pthread_mutex_unlock(&stream->lock);
    *(is_first ? &stream->state.startup_seconds : &stream->state.waited_seconds) +=
        gec_clock_seconds() - started_at;

    if (!is_filled)
        return gec_fail(err, "%s", stream->failure.message);
    stream->current = &stream->windows[stream->n_used % GEC_COUNT(stream->windows)];
    return (size_t)stream->state.batch < stream->current->n_batches || fail_to_resume(err);
}

static bool next_batch(GecStream *base, GecError *err)
{
    Stream *stream = (Stream *)base;
    State *state = &stream->state;
    if ((!stream->current || state->batch == 0) && !take_window(stream, err))
        return false;
    const GecShuffleBuffer *window = stream->current;
    const size_t *start = &window->batch_starts[state->batch++];
    stream->pairs.examples = window->examples + start[0];
    stream->pairs.n_examples = (int)(start[1] - start[0]);
    state->n_pairs += stream->pairs.n_examples;
    state->n_too_long += state->batch == 1 ? (json_int_t)window->n_too_long : 0;
    if ((size_t)state->batch == window->n_batches) {
        state->window = window_after(&stream->spec, window->id);
        state->batch = 0;
    }
    base->ends_epoch = state->window.epoch != window->id.epoch;
    return true;
}

GecStreamSummary gec_pseudo_stream_summary(const GecPairStream *stream)
{
    const State *state = &((const Stream *)stream)->state;
    return (GecStreamSummary){state->n_pairs, state->n_too_long, round(1e3 * state->startup_seconds) / 1e3,
                              round(1e3 * state->waited_seconds) / 1e3};
}

static json_t *position(const GecStream *base)
{
    const Stream *stream = (const Stream *)base;
    const State *state = &stream->state;
    return json_pack("{si sI sI sI sI sf sf}", "epoch", state->window.epoch, "window",
                     (json_int_t)state->window.number, "batch", state->batch, "pairs", state->n_pairs,
                     "skipped_too_long", state->n_too_long, "startup_seconds", state->startup_seconds,
                     "waited_seconds", state->waited_seconds);
}

static bool seek(GecStream *base, json_t *saved, GecError *err)
{
    Stream *stream = (Stream *)base;
    State *state = &stream->state;
    json_int_t number;
    if (!gec_json_unpack(saved, err, "{si sI sI sI sI sF sF}", "epoch", &state->window.epoch, "window",
                         &number, "batch", &state->batch, "pairs", &state->n_pairs, "skipped_too_long",
                         &state->n_too_long, "startup_seconds", &state->startup_seconds, "waited_seconds",
                         &state->waited_seconds))
        return !gec_is_out_of_memory(err) && fail_to_resume(err);
    state->window.number = number;
    return state->window.number < gec_shuffle_buffer_count(&stream->spec) || fail_to_resume(err);
}

// The first window stands for all. Back-translation, which hardly changes lengths, is left out.
static bool estimate_batches(Stream *stream, GecError *err)
{
    GecCleanReader *reader = gec_clean_reader_open(stream->spec.text, err);
    bool ok = reader &&
              gec_shuffle_buffer_fill(stream->windows, &stream->spec, reader, NULL, &stream->must_stop, err);
    gec_clean_reader_close(reader);
    stream->pairs.n_batches = stream->windows->n_batches * gec_shuffle_buffer_count(&stream->spec);
    return ok;
}

GecPairStream *gec_pseudo_stream_new(const GecPseudoSpec *spec, GecError *err)
{
    Stream *stream = malloc(sizeof *stream);
    if (!stream) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    *stream = (Stream){.pairs.stream = {.next = next_batch, .position = position, .seek = seek},
                       .spec = *spec,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
    if (estimate_batches(stream, err))
        return &stream->pairs;
    gec_pseudo_stream_free(&stream->pairs);
    return NULL;
}

void gec_pseudo_stream_free(GecPairStream *pairs)
{
    Stream *stream = (Stream *)pairs;
    if (!stream)
        return;
    pthread_mutex_lock(&stream->lock);
    stream->must_stop = true;
    pthread_cond_broadcast(&stream->changed);
    pthread_mutex_unlock(&stream->lock);
    if (stream->has_producer)
        pthread_join(stream->producer, NULL);
    for (size_t i = 0; i < GEC_COUNT(stream->windows); i++)
        gec_shuffle_buffer_free(&stream->windows[i]);
    free(stream);
}
