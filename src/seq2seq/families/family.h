// The families of pretrained models that a seq2seq model can start from, or be exported as. Each is a file in
// this folder, and a row in family.c.
//
// Special ids are those of data/example.h in every family. One that numbers its pieces otherwise reorders
// its embeddings as it loads them, as BERT-init does.
#pragma once

#include <jansson.h>

#include "base/utf8.h"
#include "io/pretrained.h"
#include "seq2seq/seq2seq.h"

typedef struct {
    const char *model_type; // in config.json

    // To start from one. These are NULL in a family that is only exported.
    GecFileFinder *find_files;
    GecTransformerShape (*base_shape)(void); // a guess, for a dry run, which downloads nothing
    // Checks the shape against the folder's tensors, without reading or allocating them.
    bool (*read_shape)(const char *folder, GecDevice *device, GecTransformerShape *shape, GecError *err);
    GecVocab *(*make_vocab)(const char *folder, const GecTransformerShape *shape, GecWords training_text,
                            GecError *err);
    // Fills the Transformer's weights, and adds how many tensors it filled to `n_loaded`.
    bool (*load)(const char *folder, GecSeq2Seq *seq2seq, const GecKeptLayers *kept, int *n_loaded,
                 GecError *err);
    bool needs_training; // some of its weights start at random, and its vocabulary depends on the training
                         // text

    // To export as one, or NULL. `settings` are ours, which the folder may keep.
    bool (*fits)(const GecTransformerShape *shape);
    bool (*write)(const GecSeq2Seq *seq2seq, json_t *settings, const char *folder, GecError *err);
} GecFamily;

// Finds the files of a model of any family, or of any of BERT's. If it is not local, its type is a guess from
// its name.
bool gec_pretrained_find(const char *model, bool may_download, GecPretrained *found, GecError *err);

// The task prefix of a well-known corrector, by its hub name or folder; otherwise "".
const char *gec_known_prefix(const char *model);

const GecFamily *gec_family_of(const GecPretrained *found);        // NULL for one that can only be fused in
const GecFamily *gec_family_for(const GecTransformerShape *shape); // to export it as; or NULL
