// Reads and writes model.h5, and opens pretrained models from Hugging Face in its place.
#pragma once

#include "infer/arithmetic.h"
#include "infer/model.h"
#include "io/store.h"

extern const GecStoreFormat gec_model_format;

// `name` is a model.h5, or the folder or hub name of a model such as BART. Loading downloads what the hub's
// cache lacks, showing progress. Opening does neither.
GecModel *gec_model_file_load(const char *name, GecDevice *device, GecError *err);
GecModel *gec_model_file_open(const char *name, GecDevice *device, GecError *err);
// As either. If the arithmetic is int8, a model.h5 is rounded as it is read, and never takes its memory in
// fp32.
GecModel *gec_model_file_read(const char *name, bool may_download, GecArithmetic arithmetic,
                              GecDevice *device, GecError *err);
bool gec_model_file_save(const GecModel *model, const char *path, GecError *err);

bool gec_names_model_file(const char *name); // rather than a folder or a hub name
bool gec_names_model(const char *name);      // a file, a folder or a cached hub name, rather than a text

// Parts of a model file, for a run that starts from one.
bool gec_stored_kind(const GecStore *store, GecModelKind *kind, GecError *err);
bool gec_stored_transformer_shape(const GecStore *store, GecTransformerShape *shape, GecError *err);
GecVocab *gec_stored_vocab(const GecStore *store, GecError *err);
bool gec_vocab_put(GecStoreWriter *writer, const GecVocab *vocab, GecError *err);
