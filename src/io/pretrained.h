// Finds the files of a pretrained Hugging Face model, by folder or hub name. A download shows its progress.
#pragma once

#include "base/name.h"
#include "io/hub.h"

typedef struct {
    bool is_local; // if not, there is no folder yet
    GecPath folder;
    GecName model_type; // as config.json has it
} GecPretrained;

// Finds config.json alone, so that an unknown architecture fails before its weights are fetched.
bool gec_pretrained_identify(const char *model, bool may_download, GecPretrained *found, GecError *err);

// Each finds the weights too, and one kind of tokeniser.
typedef bool GecFileFinder(const char *model, bool may_download, GecPretrained *found, GecError *err);
GecFileFinder gec_pretrained_find_with_bpe, gec_pretrained_find_with_wordpiece,
    gec_pretrained_find_with_unigram;

// For a model that keeps its weights apart from its tokeniser. Each finds config.json too.
GecFileFinder gec_pretrained_find_tokeniser, gec_pretrained_find_weights;

// For a dry run. It downloads nothing, and passes if the hub cannot be reached.
bool gec_pretrained_check_remote(const char *model, GecError *err);
