#include "api/queue.h"

#include <assert.h>
#include <math.h>

#include "base/progress.h"
#include "base/threads.h"
#include "infer/correct.h"

// Clients that were just answered often ask again at once. A batch waits for them for this share of the last
// one's time, since otherwise they would fall into two groups that take turns.
static const double GATHERING_SHARE = 0.05, MAX_GATHERING_SECONDS = 0.02;
static const double POLL_SECONDS = 0.05; // between a waiting caller's looks at its cancellation

typedef struct {
    const GecCorrectorInput *input;
    const char *key;
    GecCandidates **result;
} Sentence;

// While some of its sentences are in the batch, its caller waits, and the batch's runner may use its arena.
struct GecQueueCall {
    GecQueueCall *next;
    Sentence *sentences; // that the cache lacks
    size_t count, n_taken, n_done;
    GecCancellation cancellation;
    GecArena *arena;
    GecError *err;
    bool has_failed;
};

static bool is_waiting(const GecQueueCall *call)
{
    return !call->has_failed && call->n_taken < call->count;
}

static int count_waiting(const GecQueue *queue)
{
    int count = 0;
    for (const GecQueueCall *call = queue->calls; call; call = call->next)
        count += is_waiting(call);
    return count;
}

// Each call gets an equal share of the batch, so that a long text does not hold up a short one. Returns how
// many sentences were taken.
static size_t take_sentences(GecQueue *queue)
{
    size_t n_calls = count_waiting(queue), n_taken = 0;
    for (GecQueueCall *call = queue->calls; call; call = call->next) {
        size_t share = n_calls > 1 || call->cancellation.should_stop
                           ? queue->batch_tokens / GEC_MAX(n_calls, 1)
                           : SIZE_MAX;
        for (size_t n_tokens = 0; is_waiting(call) && n_tokens <= share; n_taken++)
            n_tokens += call->sentences[call->n_taken++].input->tokens.count + 1;
    }
    return n_taken;
}

static GecCandidates **decode_taken(GecQueue *queue, size_t count, GecArena *arena, GecError *err)
{
    GecCorrectorInput *inputs = GEC_NEW(arena, GecCorrectorInput, count, err), *input = inputs;
    GecCandidates **results = GEC_NEW(arena, GecCandidates *, count, err);
    if (!inputs || !results)
        return NULL;
    for (const GecQueueCall *call = queue->calls; call; call = call->next)
        for (size_t i = call->n_done; i < call->n_taken; i++)
            *input++ = *call->sentences[i].input;
    queue->is_busy = true;
    pthread_mutex_unlock(&queue->lock);
    bool ok = gec_propose(queue->corrector, inputs, count, arena, results, err);
    pthread_mutex_lock(&queue->lock);
    queue->is_busy = false;
    queue->n_batches++;
    queue->n_decoded += count;
    return ok ? results : NULL;
}

static bool deliver(GecQueue *queue, GecQueueCall *call, const GecCandidates *candidates, GecError *err)
{
    const Sentence *sentence = &call->sentences[call->n_done];
    size_t n_tokens = sentence->input->tokens.count;
    return (*sentence->result = gec_candidates_copy(candidates, n_tokens, call->arena, err)) &&
           gec_cache_add(&queue->cache, sentence->key, candidates, n_tokens, err);
}

static void run_batch(GecQueue *queue)
{
    GecError err = {0};
    double start = gec_clock_seconds();
    size_t count = take_sentences(queue), at = 0;
    GecArena *arena = gec_arena_new(&err);
    GecCandidates **results = arena ? decode_taken(queue, count, arena, &err) : NULL;
    for (GecQueueCall *call = queue->calls; call; call = call->next)
        for (; call->n_done < call->n_taken; call->n_done++, at++)
            if (!(results && deliver(queue, call, results[at], &err)) && !call->has_failed) {
                call->has_failed = true;
                *call->err = err;
            }
    gec_arena_free(arena);
    double end = gec_clock_seconds();
    queue->n_expected = queue->n_calls;
    queue->gathers_until = end + fmin(GATHERING_SHARE * (end - start), MAX_GATHERING_SECONDS);
    pthread_cond_broadcast(&queue->batch_ended);
}

static void run_or_wait(GecQueue *queue)
{
    double now = gec_clock_seconds();
    if (!queue->is_busy && (count_waiting(queue) >= queue->n_expected || now >= queue->gathers_until))
        run_batch(queue);
    else
        gec_wait_until(&queue->batch_ended, &queue->lock,
                       queue->is_busy ? now + POLL_SECONDS : queue->gathers_until);
}

// The caller's function may be slow, or use the model itself, so the lock is not held for it.
static void ask_whether_to_stop(GecQueue *queue, GecQueueCall *call)
{
    if (!call->cancellation.should_stop || !is_waiting(call))
        return;
    pthread_mutex_unlock(&queue->lock);
    bool must_stop = call->cancellation.should_stop(call->cancellation.state);
    pthread_mutex_lock(&queue->lock);
    if (must_stop && !call->has_failed)
        call->has_failed = !gec_fail(call->err, "the work was cancelled");
}

static void await(GecQueue *queue, GecQueueCall *call)
{
    call->next = queue->calls;
    queue->calls = call;
    queue->n_calls++;
    for (ask_whether_to_stop(queue, call); is_waiting(call) || call->n_done < call->n_taken;
         ask_whether_to_stop(queue, call))
        run_or_wait(queue);
    GecQueueCall **link = &queue->calls;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    queue->n_calls--;
}

static bool propose(GecCorrector *corrector, const GecCorrectorInput *inputs, size_t n_inputs,
                    GecArena *arena, GecCandidates **results, GecError *err)
{
    GecQueue *queue = (GecQueue *)corrector;
    GecQueueCall call = {.sentences = GEC_NEW(arena, Sentence, n_inputs, err), .arena = arena, .err = err};
    bool ok = call.sentences;
    pthread_mutex_lock(&queue->lock);
    for (size_t i = 0; ok && i < n_inputs; i++) {
        assert(inputs[i].settings->lambdas.count == 1);
        const char *key = gec_cache_key(&inputs[i], arena, err);
        ok = key && gec_cache_find(&queue->cache, key, inputs[i].tokens.count, arena, &results[i], err);
        if (ok && !results[i])
            call.sentences[call.count++] = (Sentence){&inputs[i], key, &results[i]};
        call.cancellation = inputs[i].settings->cancellation;
    }
    if (ok)
        await(queue, &call);
    pthread_mutex_unlock(&queue->lock);
    return ok && !call.has_failed;
}

static bool knows(const GecCorrector *corrector, int32_t code_point)
{
    const GecCorrector *own = ((const GecQueue *)corrector)->corrector;
    return own->knows(own, code_point);
}

GecQueue gec_queue(GecCorrector *corrector, size_t batch_tokens, size_t cache_bytes)
{
    GecQueue queue = {*corrector,
                      corrector,
                      batch_tokens,
                      PTHREAD_MUTEX_INITIALIZER,
                      PTHREAD_COND_INITIALIZER,
                      .cache.max_bytes = cache_bytes};
    queue.base.propose = propose;
    queue.base.knows = knows;
    queue.base.detector = (GecBertReader){0}; // it runs with each batch
    return queue;
}

void gec_queue_free(GecQueue *queue)
{
    gec_cache_free(&queue->cache);
}
