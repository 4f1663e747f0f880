// GECToR's checkpoints: the official files, as roberta_1_gectorv2.th, and gotutiyan's Hugging Face folders.
// Neither holds its encoder's config or tokeniser, which come from the encoder's own folder or hub name.
#pragma once

#include "io/pretrained.h"
#include "tagger/tagger.h"

bool gec_is_gector_file(const char *path); // by its name
bool gec_find_if_gector(const char *name, bool may_download, bool *is_gector,
                        GecError *err); // a folder or hub name

// Each leaves the parts that it has made in `tagger`, even after a failure. A file needs labels.txt beside
// it. Without a verb-form-vocab.txt there, the forms of verbs are WordNet's.
bool gec_gector_read_file(const char *path, bool may_download, GecDevice *device, GecTagger *tagger,
                          GecError *err);
bool gec_gector_read_folder(const char *name, bool may_download, GecDevice *device, GecTagger *tagger,
                            GecPath *folder, GecError *err);

// Downloads all that reading such a model needs.
bool gec_gector_fetch(const char *name, GecPretrained *found, GecError *err);

// In gotutiyan's layout, into a folder that exists. `settings` are ours, which its config.json keeps.
bool gec_gector_write_folder(const GecTagger *tagger, const char *encoder, json_t *settings,
                             const char *folder, GecError *err);
