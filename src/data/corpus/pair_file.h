// A training corpus, parsed once. A large one is read in parts on all threads, and kept in a cache on disk.
#pragma once

#include "data/corpus/corpus.h"
#include "io/indexed_file.h"

typedef struct {
    GecFileCache cache; // for large corpora
    int n_threads;
    size_t large_bytes, part_bytes; // of the files
} GecPairStorage;

enum { GEC_LARGE_CORPUS_BYTES = 16 << 20, GEC_CORPUS_PART_BYTES = 1 << 20 };

typedef struct {
    const GecIndexedFile *entries;
    size_t count;
    bool is_large;
    GecDigest digest;  // of its files, as gec_corpus_digest gives it
    GecDigest reading; // of its paths, and of how they were read
    GecCorpusCounts counts;
} GecPairFile;

// Each lasts as `arena` does.
bool gec_pair_file_open(const GecCorpusSpec *spec, const GecPairStorage *storage, GecArena *arena,
                        GecPairFile *file, GecError *err);
bool gec_pair_file_of(GecPairs pairs, GecArena *arena, GecPairFile *file, GecError *err);

bool gec_pair_file_read(const GecPairFile *file, size_t first, size_t count, GecArena *arena, GecPair *pairs,
                        GecError *err);
