// Entries of any size, read by their number. A large file is kept in a cache on disk and mapped, so memory
// does not grow with it. A small one stays in memory.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/digest.h"

typedef struct {
    const void *data; // aligned for any integer
    size_t size_bytes;
} GecSlice;

#define GEC_SLICE_OF(items, count) ((GecSlice){(items), (count) * sizeof *(items)})

typedef struct {
    const char *folder; // NULL for memory
    bool is_read_only;  // so what it lacks is made in a temporary file
} GecFileCache;

typedef struct GecIndexedWriter GecIndexedWriter;

bool gec_indexed_add(GecIndexedWriter *writer, const GecSlice *fields, GecError *err);

typedef struct {
    GecFileCache cache;
    const char *kind; // starts the file's name
    GecDigest name;
    uint64_t stamp; // a file of that name with another stamp is replaced
    int n_fields;   // in each entry
    bool (*make)(GecIndexedWriter *writer, void *context, GecError *err);
    void *context;
} GecIndexedSpec;

typedef struct GecIndexedFile GecIndexedFile;

// Makes the file unless the cache has it, or waits for a process that is making it. It lasts as `arena` does,
// and threads may share it.
const GecIndexedFile *gec_indexed_open(const GecIndexedSpec *spec, GecArena *arena, GecError *err);

size_t gec_indexed_count(const GecIndexedFile *file);

// The fields of `count` entries, one entry after another.
const GecSlice *gec_indexed_read(const GecIndexedFile *file, size_t first, size_t count, GecArena *arena,
                                 GecError *err);
