// The well-known corpora: where they come from, on what terms, and how to get them.
#pragma once

#include "base/files.h"

typedef struct {
    const char *member;   // the last parts of its path in the archive
    const char *path;     // under the corpus's folder
    const char *sha256;   // NULL if it is not known
    size_t min_sentences; // of an M2 file; 0 for no such check
    bool is_optional;
    const char *url; // of the file itself, in a corpus that has no archive
} GecCorpusFile;

typedef struct {
    const char *name; // also that of its folder
    const char *title, *terms;
    const char *url;            // of a tar archive, or NULL
    const GecCorpusFile *files; // ends with a zeroed row
    const char *sha256;         // of the archive, if its files have none
} GecKnownCorpus;

const GecKnownCorpus *gec_known_corpus(const char *name); // or NULL

static inline bool gec_needs_signed_licence(const GecKnownCorpus *corpus)
{
    return !corpus->url && !corpus->files->url;
}

typedef struct {
    char text[PATH_MAX + 512];
} GecAdvice;

// For a corpus file that is missing: the command that gets it, or else advice. `root` is the data folder.
GecAdvice gec_corpus_advice(const char *path, const char *root);

// How to get a corpus that needs a signed licence, and put it at `path`.
GecAdvice gec_licence_advice(const GecKnownCorpus *corpus, const char *path);
