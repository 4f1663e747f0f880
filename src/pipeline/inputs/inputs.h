// What a run reads and checks before any work: its corpora, and the models that it starts from.
#pragma once

#include "config/config.h"
#include "data/noise/clean_text.h"
#include "data/training_set.h"
#include "io/store.h"
#include "report/results.h"
#include "score/testset.h"
#include "seq2seq/families/family.h"

typedef struct {
    const char *name;        // of its output files; no other set has it
    const GecMetric *metric; // NULL if the gold is hidden
    GecTestSet set;          // without a metric, the sources alone
    GecWords gold_paths;
    const char *source_path; // of parallel text, and of a set without gold; otherwise NULL
    size_t listing;          // among the run's
} GecEvalSet;

typedef struct {
    // One that no stage needs is NULL. Keys that name the same corpora share a set.
    const GecTrainingSet *train, *mlm, *ged, *pretrain, *later[GEC_MAX_LATER_ROUNDS];
    GEC_LIST(const GecTrainingSet *) training_sets; // each of those, once
    GecPairs dev;
    GecPairs test;              // split off data.train, as dev then is; or none
    GecPairs held_out;          // of data.train, for [calibration]; no training set has their sources
    GecM2 dev_gold;             // empty without [train] or [combine]
    const GecCleanFiles *clean; // of [pseudo] or [distill]; without any, no stage makes or uses pseudo-data
    GEC_LIST(GecEvalSet) eval_sets; // eval.test comes first, if it is there
    GecM2 eval_sources;             // of every such set, one after another
    GecCorpusListings listings;     // as results.json has them
} GecRunData;

// Where the run's BERT comes from. With neither a folder nor a store, it is made from scratch.
typedef struct {
    GecBertShape shape;
    GecVocab *vocab;
    const char *folder;
    uint64_t stamp; // of its weights
    const GecStore *store;
    bool has_other_labels; // the store's GED head than ged.labels asks for
    bool is_remote;        // in a dry run: not downloaded yet, so the shape is a guess
    size_t n_weights, n_layer_weights;
    double pieces_per_word; // on dev, if it is a tagger's encoder and has been downloaded; or else 0
} GecBertOrigin;

typedef struct {
    GecBertOrigin bert;
    GecStore *init;          // model.init, if that is a model.h5
    const GecFamily *family; // of model.init, if that is a pretrained model
    const char *folder;      // likewise
    uint64_t stamp;          // of its weights
    GecTransformerShape shape;
    GecWeightCounts counts;
    GecTextList combined;      // the paths of the models that [combine] joins
    size_t n_finished_weights; // about so many are in those, or in the teacher of [distill]
} GecRunOrigins;
