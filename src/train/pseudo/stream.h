// Batches of noisy pairs, epoch after epoch. A thread fills one shuffle buffer while training uses up
// another, so memory does not depend on the length of the text.
#pragma once

#include "train/pseudo/shuffle_buffer.h"
#include "train/tasks/correction.h"

// What `spec` points to must outlive the stream.
GecPairStream *gec_pseudo_stream_new(const GecPseudoSpec *spec, GecError *err);
void gec_pseudo_stream_free(GecPairStream *stream);

// Over all attempts at a run.
typedef struct {
    int64_t n_pairs, n_too_long;
    double startup_seconds; // waited for an attempt's first buffer
    double waited_seconds;  // for later ones
} GecStreamSummary;

GecStreamSummary gec_pseudo_stream_summary(const GecPairStream *stream);
