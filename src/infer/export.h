// Exports models as Hugging Face folders.
#pragma once

#include "infer/model_file.h"

typedef enum {
    GEC_EXPORT_WHOLE, // the corrector of a model.h5, as BART or Marian; or the BERT of a ged.h5 or mlm.h5
    GEC_EXPORT_BERT,  // the BERT of any of them
} GecExportPart;

// `folder` must be new or empty, and appears whole or not at all.
bool gec_export(const char *path, GecExportPart part, const char *folder, GecDevice *device, GecError *err);
