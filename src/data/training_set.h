// The pairs that a stage trains on: corpora end to end, less the pairs that are held out. They are read a few
// at a time, so there may be more than memory holds.
#pragma once

#include "data/corpus/overlap.h"
#include "data/corpus/pair_file.h"

typedef struct {
    GecDigest digest;
    size_t n_words, n_unspaced_bytes, most_words; // of the sources
    size_t n_changed, n_changed_words;            // of the pairs whose target differs
} GecPairTotals;

// Starts zeroed, with its storage.
typedef struct {
    GecPairStorage storage;
    GEC_LIST(GecPairFile) corpora;
    size_t count;
    bool is_large;
    // Once it is closed:
    GecPairTotals totals;
    const GecIndexedFile *index;
    const uint32_t *dropped; // for each pair that is, how many were kept before it
    size_t n_dropped;
} GecTrainingSet;

bool gec_training_set_add(GecTrainingSet *set, GecPairFile corpus, GecArena *arena, GecError *err);

// Drops each pair whose source is held out. No corpus can be added afterwards.
bool gec_training_set_close(GecTrainingSet *set, const GecSentenceSet *held_out, GecArena *arena,
                            GecError *err);

// A closed set of just these.
const GecTrainingSet *gec_training_set_of(GecPairs pairs, int n_threads, GecArena *arena, GecError *err);

const GecPair *gec_training_set_read(const GecTrainingSet *set, size_t first, size_t count, GecArena *arena,
                                     GecError *err);

// A vocabulary or a model of errors is learnt from a sample of at most this many pairs.
enum { GEC_MAX_LEARNT_PAIRS = 300000 };

// All the pairs, or `limit` evenly spaced ones.
bool gec_training_set_sample(const GecTrainingSet *set, size_t limit, GecArena *arena, GecPairs *sample,
                             GecError *err);

// Sets *is_there if a closed set has the sentence as a source.
bool gec_training_set_find(const GecTrainingSet *set, GecWords sentence, GecArena *scratch, bool *is_there,
                           GecError *err);

// Turns each pair into an entry of an indexed file, on all threads.
typedef struct {

    const char *kind;
    GecDigest settings; // all that the entries depend on, besides the pairs
    int n_fields;
    // Sets `fields`, or leaves the first one's data NULL to skip the pair.
    bool (*encode)(const void *context, GecPair pair, uint32_t number, GecArena *arena, GecSlice *fields,
                   GecError *err);
    const void *context;
} GecPairEncoder;

const GecIndexedFile *gec_training_set_encode(const GecTrainingSet *set, const GecPairEncoder *encoder,
                                              GecArena *arena, GecError *err);

// Of a file that is made from a closed set, with other settings that have a digest. The caller fills in the
// rest.
bool gec_training_set_file(const GecTrainingSet *set, GecDigest settings, GecIndexedSpec *spec,
                           GecError *err);
