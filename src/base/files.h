// Files that appear whole or not at all: write beside the target, then publish.
#pragma once

#include <limits.h>
#include <stdint.h>
#include <stdio.h>

#include "base/arena.h"

typedef struct {
    char text[PATH_MAX];
} GecPath;

GEC_PRINTF(3) bool gec_path_format(GecPath *path, GecError *err, const char *format, ...);

bool gec_file_exists(const char *path);
bool gec_is_folder(const char *path);
bool gec_has_extension(const char *path);               // as .txt or .h5, but not the end of v1.0 or 1.3b
uint64_t gec_file_stamp(const char *path);              // changes when the file does; 0 if it is not there
bool gec_make_folders(const char *path, GecError *err); // as mkdir -p

// Fails if both are one regular file, under whatever names. "-" is standard input, or output.
bool gec_check_output_is_not_input(const char *input, const char *output, GecError *err);

// For writers that open the file themselves: the name to write under, and the step that syncs that file
// and renames it to `path`. If publishing fails, the draft is removed. A symbolic link stays, and the file
// that it leads to is replaced and keeps its mode; that file's other hard links keep the old content.
// A pipe, a device, and a link into the hub's cache are refused.
bool gec_draft_path(GecPath *draft, const char *path, GecError *err);
bool gec_draft_publish(const char *draft, const char *path, GecError *err);

void gec_remove_drafts(const char *path); // that killed processes left in a folder which nobody is writing to

// Gives a draft that is still empty the mode of the file that it will replace, so that no one else reads it.
void gec_draft_keep_mode(const char *draft, const char *path);

// `write` need not check its stream: write errors are found afterwards. A pipe or device is written to.
typedef bool GecFileWriter(FILE *stream, const void *context, GecError *err);
bool gec_file_write(const char *path, GecFileWriter *write, const void *context, GecError *err);

bool gec_file_write_text(const char *path, const char *text, GecError *err);

char *gec_write_to_memory(GecFileWriter *write, const void *context, size_t *size_bytes,
                          GecError *err); // to be freed

// Passes the text on as gec_write_text does, and only if all went well, so that a pipeline cannot go on with
// half of it. The caller checks `stream`.
bool gec_stream_write(FILE *stream, GecFileWriter *write, const void *context, GecError *err);

// A whole file of at most `max_bytes`, with a NUL after it.
char *gec_file_read(const char *path, size_t max_bytes, GecArena *arena, size_t *size_bytes, GecError *err);

bool gec_file_remove(const char *path, GecError *err); // if it is there

bool gec_file_copy(const char *from, const char *to, GecError *err);

// A link is as good as a copy for files that are only ever replaced, never changed in place.
bool gec_file_link_or_copy(const char *from, const char *to, GecError *err);
