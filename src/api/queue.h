// A corrector that any number of threads may share. Sentences that wait for the model go through it as one
// batch, whoever sent them, and each gets the result that it would get alone.
//
// It has no thread of its own. A caller that finds the model idle runs the next batch for everyone.
#pragma once

#include <pthread.h>

#include "api/cache.h"

typedef struct GecQueueCall GecQueueCall;

typedef struct {
    GecCorrector base; // takes one λ for each sentence
    GecCorrector *corrector;
    size_t batch_tokens; // the most in a batch that may keep somebody waiting

    pthread_mutex_t lock; // of all that follows
    pthread_cond_t batch_ended;
    GecQueueCall *calls; // the newest first
    int n_calls;
    bool is_busy;
    int n_expected;       // the calls that there were when the last batch ended
    double gathers_until; // the next batch waits so long for as many
    GecSentenceCache cache;
    size_t n_batches, n_decoded; // so far
} GecQueue;

GecQueue gec_queue(GecCorrector *corrector, size_t batch_tokens, size_t cache_bytes);
void gec_queue_free(GecQueue *queue);
