// Teaches a tagger each word's tag, and whether the word is wrong.
#pragma once

#include "score/errant/annotator.h"
#include "tagger/tagger.h"
#include "train/task.h"
#include "train/tasks/example_set.h"

// Pairs are labelled as they are read, so only the batches of the examples are used.
typedef struct {
    const GecTrainingSet *pairs;
    GecExampleSet examples;
} GecTaggingSet;

typedef struct {
    const GecTagger *tagger;
    const GecAnnotator *annotator;
    GecTaggingSet train, dev;
    int n_frozen_layers;
    float dropout, smoothing;
    uint64_t seed;
    // If set, it gives the source that an example has in an epoch.
    const char *(*renew)(const void *context, int epoch, uint32_t index, const char *source, GecArena *arena,
                         GecError *err);
    const void *renew_context;
} GecTaggingSpec;

GecTask *gec_tagging_task(const GecTaggingSpec *spec, GecArena *arena, GecError *err);
