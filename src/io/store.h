// Model files and checkpoints: named, checksummed entries in HDF5. Names are paths, as "bert/embeddings".
// Threads may read at once; only one may write.
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/name.h"

typedef struct {
    const char *kind; // "model", "checkpoint"; to read, NULL takes any
    int version;      // the one to write, and the newest that can be read
} GecStoreFormat;

typedef struct GecStoreWriter GecStoreWriter;

// Writes a draft beside `path`, which stays as it is until the draft is published.
GecStoreWriter *gec_store_create(const char *path, GecStoreFormat format, GecError *err);
bool gec_store_put_matrix(GecStoreWriter *writer, const char *name, const float *values, size_t rows,
                          size_t cols, GecError *err);
bool gec_store_put_bytes(GecStoreWriter *writer, const char *name, const void *bytes, size_t size_bytes,
                         GecError *err);
bool gec_store_put_json(GecStoreWriter *writer, const char *name, const json_t *value, GecError *err);

// Later names are taken to start with `folder`, as "members/0/".
void gec_store_write_within(GecStoreWriter *writer, GecName folder);

// Each frees the writer, whatever happens. Abandoning accepts NULL.
bool gec_store_publish(GecStoreWriter *writer, GecError *err);
void gec_store_abandon(GecStoreWriter *writer);

typedef struct GecStore GecStore;

GecStore *gec_store_open(const char *path, GecStoreFormat format, GecError *err);
void gec_store_close(GecStore *store);

void gec_store_read_within(GecStore *store, GecName folder); // as for writing

const char *gec_store_path(const GecStore *store);
int gec_store_version(const GecStore *store);

// Whether there is an entry, or a folder of entries, of that name. Damage shows when the store is opened.
bool gec_store_has(const GecStore *store, const char *name);

bool gec_store_matrix_shape(const GecStore *store, const char *name, size_t *rows, size_t *cols,
                            GecError *err);
bool gec_store_check_shape(const GecStore *store, const char *name, size_t rows, size_t cols, GecError *err);
size_t gec_store_count_bytes(const GecStore *store, const char *name); // 0 unless it is an entry of bytes

// Each checks what it reads against the entry's checksum. A matrix must have exactly this shape.
bool gec_store_get_matrix(const GecStore *store, const char *name, float *values, size_t rows, size_t cols,
                          GecError *err);
// A NUL follows the bytes. `size_bytes` may be NULL.
char *gec_store_get_bytes(const GecStore *store, const char *name, GecArena *arena, size_t *size_bytes,
                          GecError *err);
json_t *gec_store_get_json(const GecStore *store, const char *name, GecError *err); // a new reference

// Hands over an entry slice by slice. If it then fails, the slices are not to be trusted.
typedef bool GecSliceVisitor(void *context, size_t offset, void *bytes, size_t size_bytes, GecError *err);
bool gec_store_visit(const GecStore *store, const char *name, size_t slice_bytes, GecSliceVisitor *visit,
                     void *context, GecError *err);

// Checks every entry, for callers that read only some.
bool gec_store_verify(const GecStore *store, GecError *err);

bool gec_file_is_store(const char *path); // by its first bytes
