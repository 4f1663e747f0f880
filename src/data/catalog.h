// The well-known corpora: where they come from, on what terms, and how to get them.
#pragma once

#include "base/files.h"
#include "base/progress.h"

// For a corpus file that is missing: the command that gets it, or else advice. `root` is the data folder.
typedef struct {
    char text[PATH_MAX + 512];
} GecAdvice;

GecAdvice gec_corpus_advice(const char *path, const char *root);
