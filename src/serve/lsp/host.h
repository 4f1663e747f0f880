// What the language server needs of the command: the settings of a file's project.
#pragma once

#include "api/model.h"

// `path` is NULL for a document that is no file. Two threads may call at once.
typedef struct {
    void *state;
    // Readies a document with the editor's `settings` over the project's; it is to be ended even after a
    // failure.
    bool (*begin)(void *state, const char *path, const json_t *settings, GecArena *arena,
                  GecDocument *document, bool *is_excluded, GecError *err);
    bool (*keep)(void *state, const char *path, const char *word, GecArena *arena, GecError *err); // for good
} GecLspHost;
