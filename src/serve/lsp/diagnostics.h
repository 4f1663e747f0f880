// Checks one version of an editor's document, and offers fixes for what was found.
#pragma once

#include "serve/lsp/host.h"

#define GEC_KEEP_COMMAND "gectrain.keepWord" // its arguments are a document's URI and a word

typedef struct {
    const char *uri, *language_id, *text;
    const json_t *settings;
    GecCancellation cancellation;
} GecLspCheck;

// Returns an array of {diagnostic, replacement, word}, where the last is null unless it can be kept.
json_t *gec_lsp_check(const GecLspHost *host, const GecLspCheck *check, GecArena *arena, GecError *err);

// Each gives an array, or NULL when out of memory.
json_t *gec_lsp_diagnostics(const json_t *findings);
json_t *gec_lsp_actions(const json_t *findings, const char *uri, const json_t *range);

// Sets *path to NULL unless the URI is a file's.
bool gec_uri_path(const char *uri, GecArena *arena, const char **path, GecError *err);
