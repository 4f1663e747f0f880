// A project's settings for `check`, from the nearest .gectrain.ini, and the documents in its folders.
#pragma once

#include "cli/proofreading.h"

#define GEC_PROJECT_FILE ".gectrain.ini"

typedef struct {
    GecProofreadingFlags shared;
    GecTextList excluded;
    int format;
    bool fix;
} GecCheckFlags;

// clang-format off
#define GEC_EXCLUDE_FLAG \
    {"--exclude", offsetof(GecCheckFlags, excluded), OPTION_LIST, NULL, \
     "Skips the files and folders that this pattern matches", .value = "GLOB"}
// clang-format on

typedef struct {
    const char *folder;  // as a whole path; "" if there is no such file
    GecCheckFlags flags; // the command line's, with the file's added
} GecProject;

// The flag that a key such as "min_confidence" stands for; NULL unless it is among `keys`.
const GecOption *gec_setting_option(const GecOption *options, const char *keys, const char *key);

// `flags` may share its lists with the flags that it was copied from, which stay as they are.
bool gec_setting_parse(const GecOption *option, const char *text, GecCheckFlags *flags, GecArena *arena,
                       GecError *err);

// Looks in the folder of `path`, and then in those above it. `options` are the command's flags.
bool gec_project_read(const char *path, const GecOption *options, const GecCheckFlags *flags, GecArena *arena,
                      GecProject *project, GecError *err);

// A pattern matches any ending of the path within the project, and what a matching folder holds.
bool gec_project_excludes(const GecProject *project, const char *path);

// Adds a file, whatever its name, or the documents within a folder in the order of their names.
bool gec_project_list(const GecProject *project, const char *path, GecArena *arena, GecTextList *files,
                      GecError *err);
