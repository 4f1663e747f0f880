// Finds a pretrained model's files: in a folder, in the Hugging Face hub's cache, or else on the hub. It
// reads the environment and the token's file as the hub's own client does, and uses the network only for what
// the cache lacks.
#pragma once

#include "base/files.h"

enum { GEC_COMMIT_LENGTH = 40 };

typedef struct {
    const char *name; // a folder, or a hub name
    bool may_download;
    bool is_local; // every file that was needed so far is in `folder`; false only where it may not download
    GecPath folder;
    bool has_asked;                     // the hub
    GecPath repository;                 // in the cache; "" for a folder
    char commit[GEC_COMMIT_LENGTH + 1]; // "" until it is known
} GecHubModel;

// Fails where a download is sure to: for what is no hub name, or looks like a path.
bool gec_hub_open(GecHubModel *model, const char *name, bool may_download, GecError *err);

// Gets the first of `files`, which end in NULL, that the model has, and sets *found to it. That is NULL if it
// is not local.
bool gec_hub_need(GecHubModel *model, const char *const *files, const char **found, GecError *err);
bool gec_hub_want(GecHubModel *model, const char *file, GecError *err); // which the model may lack

// Only asks. Fails if the hub says that there is no such model, or that it has none of `files`.
bool gec_hub_check(GecHubModel *model, const char *const *files, GecError *err);

bool gec_names_hub_model(const char *name); // as OWNER/NAME, rather than a local path
bool gec_hub_has_cached(const char *name);
