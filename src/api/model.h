// The library's internals, shared with `gectrain correct`, which needs streaming and fuller results.
#pragma once

#include "api/queue.h"
#include "base/line_batch.h"
#include "gectrain.h"
#include "infer/ensemble.h"
#include "proofread/document.h"

struct GectrainModel {
    GecDevice *device;
    GecEnsemble models;
    GecOperatingPoint balance;
    GecQueue queue; // the only way to the models
};

// As gectrain_open. A download shows progress.
GectrainModel *gec_library_open(const char *const *paths, size_t n_paths, GectrainSettings settings,
                                GecModelInput input, bool may_download, GecError *err);

// Readies a document of plain text. It refers to `options`, and is to be ended even after a failure.
bool gec_document_begin(GecDocument *document, GectrainModel *model, const GectrainOptions *options,
                        GecError *err);
void gec_document_end(GecDocument *document);

// Takes a result for each line. The batch, the results and `scratch` last until it returns.
typedef struct {
    void *state;
    bool (*take)(void *state, GecLineBatch batch, const GecLineResult *results, GecArena *scratch,
                 GecError *err);
} GecResultSink;

// The one path of the command and the library. `name` is the text's, for messages.
bool gec_proofread_all(GecDocument *document, GecLineSource source, const char *name, GecResultSink sink,
                       GecError *err);

typedef struct {
    GecEdits edits; // whose bytes count from the start of the text
    size_t n_abandoned_lines, n_foreign_sentences;
} GecTextEdits;

// The same for a text in memory, which is checked to be UTF-8.
bool gec_proofread_text(GecDocument *document, const char *text, GecArena *arena, GecTextEdits *found,
                        GecError *err);
