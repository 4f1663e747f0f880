// Lists a store's entries. Models come from strangers, and the HDF5 library crashes on crafted files, so this
// reads the one shape of HDF5 that store_writer.c writes, and takes anything else for damage.
#pragma once

#include <stdint.h>

#include "base/arena.h"

enum { GEC_STORE_KIND_BYTES = 32, GEC_MAX_STORE_ENTRIES = 1 << 16, GEC_MAX_ENTRY_NAME_BYTES = 255 };

typedef enum { GEC_ENTRY_FOLDER, GEC_ENTRY_MATRIX, GEC_ENTRY_BYTES } GecEntryType;

typedef struct {
    const char *name;
    GecEntryType type;
    size_t rows, cols, offset, size_bytes; // within the file
    uint32_t checksum;
    uint64_t header_offset;
} GecStoreEntry;

typedef struct {
    char kind[GEC_STORE_KIND_BYTES + 1]; // "" if the file does not say
    int32_t version;
    GEC_LIST(GecStoreEntry) entries; // together no larger than the file
    const char *damaged_part;        // after a failure that is the file's fault
} GecStoreIndex;

// The kind and version are read first, and hold even if the rest fails.
bool gec_store_index_read(int descriptor, size_t file_bytes, GecArena *arena, GecStoreIndex *index,
                          GecError *err);
