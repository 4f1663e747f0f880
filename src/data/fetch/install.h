// Puts a public corpus into the data folder.
#pragma once

#include "base/arena.h"
#include "base/progress.h"
#include "data/fetch/catalog.h"

typedef struct {
    const GecKnownCorpus *corpus;
    const char *folder; // the corpus's own
    const char
        *source; // the archive, or a folder of loose files, by address or path; NULL for their own addresses
    GecProgress *progress; // counts megabytes; may be NULL
} GecInstall;

// Checks the files that are there, which are never replaced, and gets the others. None appears before all
// have passed their checks.
bool gec_corpus_install(const GecInstall *install, GecArena *arena, GecError *err);
