// The benchmarks' batches: random pieces at real sentences' lengths. They are cut and drawn as the PyTorch
// baseline does it, with Python's random numbers, so that both time the very same shapes.
#pragma once

#include "train/tasks/bert_tuning.h"
#include "train/tasks/correction.h"

typedef struct {
    int source, target;
} GecPairLengths;

typedef GEC_LIST(GecPairLengths) GecLengths;

// "source<TAB>target" piece counts, a pair a line. Without a path, made-up lengths like learner English's.
bool gec_lengths_read(const char *path, GecArena *arena, GecLengths *lengths, GecError *err);

// Up to `n_batches` length-sorted batches of `max_tokens` padded tokens.
bool gec_workload_pairs(GecLengths lengths, int vocab_size, int max_tokens, int n_batches, GecArena *arena,
                        GecExampleSet *set, GecError *err);

// `n_batches` times `batch` sentences in which every piece has a label.
bool gec_workload_labelled(GecLengths lengths, int batch, int n_batches, GecArena *arena, GecLabelledSet *set,
                           GecError *err);

GecExample *gec_workload_sources(GecLengths lengths, int vocab_size, int n_sentences, GecArena *arena,
                                 GecError *err);
