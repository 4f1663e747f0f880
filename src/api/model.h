// The library's model as the command sees it, which streams, and shows more than the public results hold.
#pragma once

#include <pthread.h>

#include "base/window.h"
#include "gectrain.h"
#include "infer/models.h"

struct GectrainModel {
    GecDevice *device;
    GecModels models;
    GecOperatingPoint balance;
    pthread_mutex_t turn; // the device and the predictor serve one thread at a time
};

// As gectrain_open. A download shows progress.
GectrainModel *gec_model_open(const char *const *paths, size_t n_paths, GectrainSettings settings,
                              bool may_download, GecError *err);

// Readies a proofreader for one text. It refers to `options`, and is to be ended even after a failure.
bool gec_proofreader_begin(GecProofreader *proofreader, const GectrainModel *model,
                           const GectrainOptions *options, GecError *err);
void gec_proofreader_end(GecProofreader *proofreader);

// Takes a proof for each line. The window, the proofs and `scratch` last until it returns.
typedef struct {
    void *state;
    bool (*take)(void *state, GecWindow window, const GecProof *proofs, GecArena *scratch, GecError *err);
} GecProofSink;

// The one path of the command and the library. `name` is the text's, for messages.
bool gec_proofread_all(GectrainModel *model, GecProofreader *proofreader, GecLineSource source,
                       const char *name, GecProofSink sink, GecError *err);
