// Finds a Hugging Face model by folder or hub name, and tells which family it is of.
#pragma once

#include "base/files.h"

typedef enum { GEC_FAMILY_BART, GEC_FAMILY_BERT, GEC_FAMILY_ROBERTA } GecFamily;

typedef struct {
    bool is_local; // if not, there is no folder yet, and the family is a guess from the name
    GecPath folder;
    GecFamily family;
} GecPretrained;

// A download shows its progress. Any other architecture fails before its weights are fetched.
bool gec_pretrained_find(const char *model, bool may_download, GecPretrained *found, GecError *err);
