#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/threads.h"

typedef struct {
    GecItemWork *work;
    void *job;
    atomic_size_t n_taken, end; // the first item that failed, or else the number of items
    pthread_mutex_t lock;       // over a failure
    GecError *err;
} Loop;

static void do_share(void *context, int share)
{
    Loop *loop = context;
    GecError problem = {0};
    for (size_t item; (item = loop->n_taken++) < loop->end;) {
        if (loop->work(loop->job, item, share, &problem))
            continue;
        pthread_mutex_lock(&loop->lock);
        if (item < loop->end) {
            loop->end = item;
            *loop->err = problem;
        }
        pthread_mutex_unlock(&loop->lock);
    }
}

bool gec_parallel_for(int n_threads, size_t n_items, GecItemWork *work, void *job, GecError *err)
{
    n_threads = (int)GEC_MAX(1, GEC_MIN((size_t)n_threads, n_items));
    Loop loop = {work, job, .end = n_items, .lock = PTHREAD_MUTEX_INITIALIZER, .err = err};
    GecThreads *threads = gec_threads_new(n_threads, err);
    if (!threads)
        return false;
    gec_threads_run(threads, n_threads, do_share, &loop);
    gec_threads_free(threads);
    return loop.end == n_items;
}

typedef struct {
    const GecParallelSteps *steps;
    void *job;
    GecArena *arenas[2 * GEC_MAX_THREADS];
    void *items[2 * GEC_MAX_THREADS];
    size_t n_items;
    bool has_ended;
} Stream;

static bool read_items(Stream *stream, size_t n_wanted, GecError *err)
{
    for (stream->n_items = 0; stream->n_items < n_wanted && !stream->has_ended;) {
        GecArena **arena = &stream->arenas[stream->n_items];
        if (!*arena && !(*arena = gec_arena_new(err)))
            return false;
        gec_arena_reset(*arena);
        if (!stream->steps->read(stream->job, *arena, &stream->items[stream->n_items], err))
            return false;
        stream->has_ended = !stream->items[stream->n_items];
        stream->n_items += !stream->has_ended;
    }
    return true;
}

static bool work_on_item(void *context, size_t item, int thread, GecError *err)
{
    (void)thread;
    const Stream *stream = context;
    return stream->steps->work(stream->job, stream->arenas[item], stream->items[item], err);
}

bool gec_parallel_stream(int n_threads, const GecParallelSteps *steps, void *job, GecError *err)
{
    Stream stream = {.steps = steps, .job = job};
    bool ok = true;
    while (ok && !stream.has_ended) {
        ok = read_items(&stream, 2 * (size_t)GEC_MIN(n_threads, GEC_MAX_THREADS), err) &&
             gec_parallel_for(n_threads, stream.n_items, work_on_item, &stream, err);
        for (size_t i = 0; ok && i < stream.n_items; i++)
            ok = steps->write(job, stream.items[i], err);
    }
    for (size_t i = 0; i < GEC_COUNT(stream.arenas); i++)
        gec_arena_free(stream.arenas[i]);
    return ok;
}
