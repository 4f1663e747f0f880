#include "io/store.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json.h"
#include "base/lines.h"
#include "io/checksum.h"
#include "io/ranges.h"
#include "io/store_index.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are stored as they lie in memory");

enum { SLICE_BYTES = 1 << 18 };

struct GecStore {
    GecArena *arena;
    const char *path;
    int descriptor;
    GecStoreIndex index; // its entries sorted by name
    GecName folder;
};

static bool fail_as_damaged(const GecStore *store, const char *part, GecError *err)
{
    return gec_fail(err, "%s is damaged or cut short (in %s); restore it from a copy", store->path, part);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const GecStoreEntry *)a)->name, ((const GecStoreEntry *)b)->name);
}

static bool check_format(const GecStore *store, GecStoreFormat format, GecError *err)
{
    const GecStoreIndex *index = &store->index;
    if (!*index->kind || index->version < 1)
        return gec_fail(err, "%s is not a gectrain %s, or is damaged or cut short", store->path,
                        format.kind ? format.kind : "file");
    if (format.kind && strcmp(index->kind, format.kind) != 0)
        return gec_fail(err, "%s is a gectrain %s, not a %s", store->path, index->kind, format.kind);
    if (index->version > format.version)
        return gec_fail(err, "%s has format version %d, but this gectrain reads up to %d; upgrade gectrain",
                        store->path, index->version, format.version);
    return true;
}

static bool load_index(GecStore *store, GecStoreFormat format, GecError *err)
{
    struct stat status;
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    if ((store->descriptor = open(store->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)) < 0 ||
        fstat(store->descriptor, &status) != 0)
        return gec_fail(err, "cannot open %s: %s", store->path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return gec_fail(err, "%s is not a file; give the path of a gectrain %s", store->path, format.kind);

    GecStoreIndex *index = &store->index;
    if ((!gec_store_index_read(store->descriptor, status.st_size, store->arena, index, err) &&
         !index->damaged_part) ||
        !check_format(store, format, err))
        return false;
    if (index->damaged_part)
        return fail_as_damaged(store, index->damaged_part, err);
    if (index->entries.count)
        qsort(index->entries.items, index->entries.count, sizeof(GecStoreEntry), by_name);
    return true;
}

GecStore *gec_store_open(const char *path, GecStoreFormat format, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecStore *store = arena ? GEC_NEW(arena, GecStore, 1, err) : NULL;
    if (!store) {
        gec_arena_free(arena);
        return NULL;
    }
    *store = (GecStore){arena, gec_arena_strndup(arena, path, strlen(path), err), .descriptor = -1};
    if (store->path && load_index(store, format, err))
        return store;
    gec_store_close(store);
    return NULL;
}

void gec_store_close(GecStore *store)
{
    if (!store)
        return;
    if (store->descriptor >= 0)
        close(store->descriptor);
    gec_arena_free(store->arena);
}

void gec_store_read_within(GecStore *store, GecName folder)
{
    store->folder = folder;
}

const char *gec_store_path(const GecStore *store)
{
    return store->path;
}

int gec_store_version(const GecStore *store)
{
    return store->index.version;
}

static const GecStoreEntry *find_entry(const GecStore *store, const char *name)
{
    if (!store->index.entries.count)
        return NULL;
    char whole[sizeof store->folder + GEC_MAX_ENTRY_NAME_BYTES + 1];
    snprintf(whole, sizeof whole, "%s%s", store->folder.text, name);
    return bsearch(&(GecStoreEntry){.name = whole}, store->index.entries.items, store->index.entries.count,
                   sizeof(GecStoreEntry), by_name);
}

bool gec_store_has(const GecStore *store, const char *name)
{
    return find_entry(store, name);
}

static const GecStoreEntry *require_entry(const GecStore *store, const char *name, GecEntryType type,
                                          GecError *err)
{
    const GecStoreEntry *entry = find_entry(store, name);
    if (entry && entry->type == type)
        return entry;
    gec_error_set(err, "%s has no %s named '%s'", store->path, type == GEC_ENTRY_MATRIX ? "matrix" : "entry",
                  name);
    return NULL;
}

// In slices, which are summed while they are still in the cache. With a visitor, `bytes` holds one slice.
static bool read_entry(const GecStore *store, const GecStoreEntry *entry, void *bytes, size_t slice_bytes,
                       GecSliceVisitor *visit, void *context, GecError *err)
{
    uint32_t checksum = 0;
    bool is_taken = true; // damage that a visitor stumbles on is still to be reported as damage
    for (size_t at = 0; at < entry->size_bytes; at += slice_bytes) {
        size_t size_bytes = GEC_MIN(entry->size_bytes - at, slice_bytes);
        uint8_t *slice = (uint8_t *)bytes + (visit ? 0 : at);
        if (!gec_range_read(store->descriptor, entry->offset + at, slice, size_bytes))
            return gec_fail(err, "cannot read %s: %s", store->path, strerror(errno));
        checksum = libdeflate_crc32(checksum, slice, size_bytes);
        is_taken = is_taken && (!visit || visit(context, at, slice, size_bytes, err));
    }
    return gec_checksums_agree(entry->checksum, checksum) ? is_taken
                                                          : fail_as_damaged(store, entry->name, err);
}

static bool read_whole(const GecStore *store, const GecStoreEntry *entry, void *bytes, GecError *err)
{
    return read_entry(store, entry, bytes, SLICE_BYTES, NULL, NULL, err);
}

static bool visit_entry(const GecStore *store, const GecStoreEntry *entry, size_t slice_bytes,
                        GecSliceVisitor *visit, void *context, GecError *err)
{
    void *slice = malloc(GEC_MIN(slice_bytes, entry->size_bytes) + 1);
    bool ok = slice ? read_entry(store, entry, slice, slice_bytes, visit, context, err)
                    : gec_fail(err, "out of memory");
    free(slice);
    return ok;
}

bool gec_store_visit(const GecStore *store, const char *name, size_t slice_bytes, GecSliceVisitor *visit,
                     void *context, GecError *err)
{
    const GecStoreEntry *entry = find_entry(store, name);
    return entry ? visit_entry(store, entry, slice_bytes, visit, context, err)
                 : gec_fail(err, "%s has no entry named '%s'", store->path, name);
}

size_t gec_store_count_bytes(const GecStore *store, const char *name)
{
    const GecStoreEntry *entry = find_entry(store, name);
    return entry && entry->type == GEC_ENTRY_BYTES ? entry->size_bytes : 0;
}

bool gec_store_matrix_shape(const GecStore *store, const char *name, size_t *rows, size_t *cols,
                            GecError *err)
{
    const GecStoreEntry *entry = require_entry(store, name, GEC_ENTRY_MATRIX, err);
    if (entry) {
        *rows = entry->rows;
        *cols = entry->cols;
    }
    return entry;
}

bool gec_store_check_shape(const GecStore *store, const char *name, size_t rows, size_t cols, GecError *err)
{
    const GecStoreEntry *entry = require_entry(store, name, GEC_ENTRY_MATRIX, err);
    if (entry && (entry->rows != rows || entry->cols != cols))
        return gec_fail(err, "%s: '%s' has the shape [%zu, %zu], but [%zu, %zu] is needed", store->path, name,
                        entry->rows, entry->cols, rows, cols);
    return entry;
}

bool gec_store_get_matrix(const GecStore *store, const char *name, float *values, size_t rows, size_t cols,
                          GecError *err)
{
    return gec_store_check_shape(store, name, rows, cols, err) &&
           read_whole(store, find_entry(store, name), values, err);
}

char *gec_store_get_bytes(const GecStore *store, const char *name, GecArena *arena, size_t *size_bytes,
                          GecError *err)
{
    const GecStoreEntry *entry = require_entry(store, name, GEC_ENTRY_BYTES, err);
    char *bytes = entry ? GEC_NEW(arena, char, entry->size_bytes + 1, err) : NULL;
    if (!bytes || !read_whole(store, entry, bytes, err))
        return NULL;
    if (size_bytes)
        *size_bytes = entry->size_bytes;
    return bytes;
}

json_t *gec_store_get_json(const GecStore *store, const char *name, GecError *err)
{
    const GecStoreEntry *entry = find_entry(store, name);
    if (entry && entry->size_bytes > GEC_MAX_JSON_BYTES) {
        gec_error_set(err, "%s: '%s' is over the limit of %d MiB", store->path, name,
                      GEC_MAX_JSON_BYTES >> 20);
        return NULL;
    }
    GecArena *arena = gec_arena_new(err);
    size_t size_bytes;
    const char *text = arena ? gec_store_get_bytes(store, name, arena, &size_bytes, err) : NULL;
    json_error_t problem;
    json_t *value = NULL;
    if (text && gec_json_parse(text, size_bytes, JSON_DECODE_ANY, &value, &problem, err) && !value)
        gec_error_set(err, "%s: '%s' is not JSON: %s", store->path, name, problem.text);
    gec_arena_free(arena);
    return value;
}

static bool ignore_slice(void *context, size_t offset, void *bytes, size_t size_bytes, GecError *err)
{
    (void)context, (void)offset, (void)bytes, (void)size_bytes, (void)err;
    return true;
}

bool gec_store_verify(const GecStore *store, GecError *err)
{
    bool ok = true;
    for (size_t i = 0; ok && i < store->index.entries.count; i++)
        ok = visit_entry(store, &store->index.entries.items[i], SLICE_BYTES, ignore_slice, NULL, err);
    return ok;
}

// A pipe is not looked into, since that would take its text.
bool gec_file_is_store(const char *path)
{
    static const char SIGNATURE[] = "\211HDF\r\n\032\n";
    char start[sizeof SIGNATURE] = {0};
    FILE *stream = gec_input_can_be_reread(path) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return false;
    bool is_read = fread(start, sizeof start - 1, 1, stream);
    fclose(stream);
    return is_read && strcmp(start, SIGNATURE) == 0;
}
