// Files that appear whole or not at all: write beside the target, then publish.
#pragma once

#include <limits.h>
#include <stdio.h>

#include "base/error.h"

typedef struct {
    char text[PATH_MAX];
} GecPath;

GEC_PRINTF(3) bool gec_path_format(GecPath *path, GecError *err, const char *format, ...);

bool gec_file_exists(const char *path);
bool gec_is_folder(const char *path);
bool gec_make_folders(const char *path, GecError *err); // as mkdir -p

// For writers that open the file themselves: the name to write under, and the step that syncs that file
// and renames it to `path`. If publishing fails, the draft is removed.
bool gec_draft_path(GecPath *draft, const char *path, GecError *err);
bool gec_draft_publish(const char *draft, const char *path, GecError *err);

// `write` need not check its stream: write errors are found afterwards.
typedef bool GecFileWriter(FILE *stream, const void *context, GecError *err);
bool gec_file_write(const char *path, GecFileWriter *write, const void *context, GecError *err);
