// An entry is a contiguous dataset, float32 [rows, cols] or uint8 [size], with a CRC-32 attribute; HDF5's own
// checksums cover the rest. HDF5 lays the file out, but the values go straight to and from their offsets:
// so a failure has the system's reason, and no file can make us run a filter or open another file.
#include "io/store.h"

#include <errno.h>
#include <fcntl.h>
#include <hdf5.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "io/ranges.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "values are stored as they lie in memory");

enum { KIND_BYTES = 32, SLICE_BYTES = 1 << 18 };

typedef struct {
    const char *name;
    enum { FOLDER, MATRIX, BYTES } type;
    size_t rows, cols, offset, size_bytes;
    uint32_t checksum;
} Entry;

struct GecStoreWriter {
    GecPath path, draft;
    hid_t file, link_options, dataset_options;
    bool has_failed;
};

struct GecStore {
    GecArena *arena;
    const char *path;
    int version, descriptor;
    size_t size_bytes;
    GEC_LIST(Entry) entries; // sorted by name
};

// The first HDF5 call of every reader and writer.
static hid_t new_access_options(void)
{
    H5dont_atexit(); // its exit handler crashes on a file that failed to close
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t options = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_sec2(options);
    H5Pset_libver_bounds(options, H5F_LIBVER_V18, H5F_LIBVER_V18); // the oldest with checksummed metadata
    H5Pset_file_locking(options, false, true);                     // published files never change
    return options;
}

static int descriptor_of(hid_t file)
{
    void *handle;
    return H5Fget_vfd_handle(file, H5P_DEFAULT, &handle) < 0 ? -1 : *(int *)handle;
}

static hid_t new_kind_type(void)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, KIND_BYTES);
    return type;
}

static bool write_attribute(hid_t object, const char *name, hid_t type, const void *value)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = H5Awrite(attribute, type, value) >= 0;
    ok &= H5Aclose(attribute) >= 0;
    H5Sclose(space);
    return ok;
}

static bool read_attribute(hid_t object, const char *name, hid_t type, void *value)
{
    hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool ok = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return ok;
}

// Callers clear errno first, since HDF5 also fails for reasons that are not the system's.
static bool fail_to_write(GecStoreWriter *writer, GecError *err)
{
    writer->has_failed = true;
    return gec_fail(err, "cannot write %s: %s", writer->path.text,
                    errno ? strerror(errno) : "HDF5 refused an entry");
}

static bool start_draft(GecStoreWriter *writer, GecStoreFormat format, GecError *err)
{
    hid_t access = new_access_options();
    writer->link_options = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(writer->link_options, true);
    writer->dataset_options = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_alloc_time(writer->dataset_options, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(writer->dataset_options, H5D_FILL_TIME_NEVER);

    char kind[KIND_BYTES] = "";
    snprintf(kind, sizeof kind, "%s", format.kind);
    hid_t kind_type = new_kind_type();
    errno = 0;
    writer->file = H5Fcreate(writer->draft.text, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    bool ok = (writer->file >= 0 && write_attribute(writer->file, "gectrain_kind", kind_type, kind) &&
               write_attribute(writer->file, "format_version", H5T_NATIVE_INT, &format.version)) ||
              fail_to_write(writer, err);
    H5Tclose(kind_type);
    H5Pclose(access);
    return ok;
}

GecStoreWriter *gec_store_create(const char *path, GecStoreFormat format, GecError *err)
{
    GecStoreWriter *writer = calloc(1, sizeof *writer);
    if (!writer) {
        gec_error_set(err, "out of memory");
    } else if (!gec_path_format(&writer->path, err, "%s", path) ||
               !gec_draft_path(&writer->draft, path, err)) {
        free(writer);
    } else if (!start_draft(writer, format, err)) {
        gec_store_abandon(writer);
    } else {
        return writer;
    }
    return NULL;
}

static bool put(GecStoreWriter *writer, const char *name, hid_t type, int rank, const hsize_t *dims,
                const void *bytes, GecError *err)
{
    hid_t space = H5Screate_simple(rank, dims, NULL);
    size_t size_bytes = H5Sget_simple_extent_npoints(space) * H5Tget_size(type);
    uint32_t checksum = size_bytes ? crc32_z(0, bytes, size_bytes) : 0;
    errno = 0;
    hid_t dataset = H5Dcreate2(writer->file, name, type, space, writer->link_options, writer->dataset_options,
                               H5P_DEFAULT);
    bool ok = dataset >= 0 && write_attribute(dataset, "crc32", H5T_NATIVE_UINT32, &checksum) &&
              gec_range_write(descriptor_of(writer->file), H5Dget_offset(dataset), bytes, size_bytes);
    ok &= H5Dclose(dataset) >= 0;
    H5Sclose(space);
    return ok || fail_to_write(writer, err);
}

bool gec_store_put_matrix(GecStoreWriter *writer, const char *name, const float *values, size_t rows,
                          size_t cols, GecError *err)
{
    return put(writer, name, H5T_IEEE_F32LE, 2, (hsize_t[]){rows, cols}, values, err);
}

bool gec_store_put_bytes(GecStoreWriter *writer, const char *name, const void *bytes, size_t size_bytes,
                         GecError *err)
{
    return put(writer, name, H5T_STD_U8LE, 1, (hsize_t[]){size_bytes}, bytes, err);
}

bool gec_store_put_json(GecStoreWriter *writer, const char *name, const json_t *value, GecError *err)
{
    char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    if (!text) {
        writer->has_failed = true;
        return gec_fail(err, "cannot write %s: '%s' has no JSON form", writer->path.text, name);
    }
    bool ok = gec_store_put_bytes(writer, name, text, strlen(text), err);
    free(text);
    return ok;
}

static bool close_draft(const GecStoreWriter *writer)
{
    H5Pclose(writer->link_options);
    H5Pclose(writer->dataset_options);
    errno = 0;
    return H5Fclose(writer->file) >= 0;
}

bool gec_store_publish(GecStoreWriter *writer, GecError *err)
{
    bool ok = (close_draft(writer) && !writer->has_failed) || fail_to_write(writer, err);
    if (ok)
        ok = gec_draft_publish(writer->draft.text, writer->path.text, err);
    else
        unlink(writer->draft.text);
    free(writer);
    return ok;
}

void gec_store_abandon(GecStoreWriter *writer)
{
    if (!writer)
        return;
    close_draft(writer);
    unlink(writer->draft.text);
    free(writer);
}

static bool fail_as_damaged(const GecStore *store, const char *part, GecError *err)
{
    return gec_fail(err, "%s is damaged or cut short (in %s); restore it from a copy", store->path, part);
}

static bool describe_dataset(const GecStore *store, hid_t dataset, Entry *entry)
{
    hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
    int rank = H5Sget_simple_extent_ndims(space);
    entry->type = rank == 2 ? MATRIX : BYTES;
    hsize_t dims[2] = {1, 1};
    bool ok = (rank == 1 || rank == 2) && H5Tequal(type, rank == 2 ? H5T_IEEE_F32LE : H5T_STD_U8LE) > 0 &&
              H5Sget_simple_extent_dims(space, dims, NULL) >= 0 &&
              !__builtin_mul_overflow(dims[0], dims[1], &entry->size_bytes) &&
              !__builtin_mul_overflow(entry->size_bytes, H5Tget_size(type), &entry->size_bytes);
    H5Sclose(space);
    H5Tclose(type);
    entry->rows = dims[0];
    entry->cols = dims[1];
    // Values that are chunked, external or virtual have no offset, and so fail the test of the range.
    entry->offset = entry->size_bytes ? H5Dget_offset(dataset) : 0;
    return ok && entry->offset <= store->size_bytes &&
           entry->size_bytes <= store->size_bytes - entry->offset &&
           read_attribute(dataset, "crc32", H5T_NATIVE_UINT32, &entry->checksum);
}

typedef struct {
    GecStore *store;
    GecError *err;
} Listing;

enum { LISTING_GOES_ON, LISTING_FAILED };

static herr_t list_entry(hid_t root, const char *name, const H5L_info_t *link, void *context)
{
    GecStore *store = ((Listing *)context)->store;
    GecError *err = ((Listing *)context)->err;
    Entry *entry = GEC_PUSH(store->arena, &store->entries, err);
    if (!entry || !(entry->name = gec_arena_strndup(store->arena, name, strlen(name), err)))
        return LISTING_FAILED;
    hid_t object = link->type == H5L_TYPE_HARD ? H5Oopen(root, name, H5P_DEFAULT) : H5I_INVALID_HID;
    H5I_type_t type = H5Iget_type(object);
    bool ok = type == H5I_GROUP || (type == H5I_DATASET && describe_dataset(store, object, entry)) ||
              fail_as_damaged(store, name, err);
    H5Oclose(object);
    return ok ? LISTING_GOES_ON : LISTING_FAILED;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static bool list_entries(GecStore *store, hid_t file, GecError *err)
{
    herr_t outcome = H5Lvisit(file, H5_INDEX_NAME, H5_ITER_NATIVE, list_entry, &(Listing){store, err});
    if (outcome != LISTING_GOES_ON)
        return outcome != LISTING_FAILED && fail_as_damaged(store, "its list of entries", err);
    if (store->entries.count)
        qsort(store->entries.items, store->entries.count, sizeof(Entry), by_name);
    return true;
}

static bool check_format(GecStore *store, hid_t file, GecStoreFormat format, GecError *err)
{
    char kind[KIND_BYTES + 1] = "";
    hid_t kind_type = new_kind_type();
    bool is_ours = read_attribute(file, "gectrain_kind", kind_type, kind) &&
                   read_attribute(file, "format_version", H5T_NATIVE_INT, &store->version);
    H5Tclose(kind_type);
    if (!is_ours)
        return gec_fail(err, "%s is not a gectrain %s, or is damaged or cut short", store->path, format.kind);
    if (strcmp(kind, format.kind) != 0)
        return gec_fail(err, "%s is a gectrain %s, not a %s", store->path, kind, format.kind);
    if (store->version > format.version)
        return gec_fail(err, "%s has format version %d, but this gectrain reads up to %d; upgrade gectrain",
                        store->path, store->version, format.version);
    return true;
}

static bool load_index(GecStore *store, GecStoreFormat format, GecError *err)
{
    struct stat status;
    if (access(store->path, R_OK) != 0)
        return gec_fail(err, "cannot open %s: %s", store->path, strerror(errno));
    if (stat(store->path, &status) != 0 || !S_ISREG(status.st_mode))
        return gec_fail(err, "%s is not a file; give the path of a gectrain %s", store->path, format.kind);

    hid_t options = new_access_options(), file = H5Fopen(store->path, H5F_ACC_RDONLY, options);
    bool ok = check_format(store, file, format, err);
    // The very file that HDF5 read, even if a newer one has taken its name since.
    if (ok && ((store->descriptor = fcntl(descriptor_of(file), F_DUPFD_CLOEXEC, 0)) < 0 ||
               fstat(store->descriptor, &status) != 0))
        ok = gec_fail(err, "cannot open %s: %s", store->path, strerror(errno));
    store->size_bytes = status.st_size;
    ok = ok && list_entries(store, file, err);
    H5Fclose(file);
    H5Pclose(options);
    return ok;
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

const char *gec_store_path(const GecStore *store)
{
    return store->path;
}

int gec_store_version(const GecStore *store)
{
    return store->version;
}

static const Entry *find_entry(const GecStore *store, const char *name)
{
    if (!store->entries.count)
        return NULL;
    return bsearch(&(Entry){.name = name}, store->entries.items, store->entries.count, sizeof(Entry),
                   by_name);
}

bool gec_store_has(const GecStore *store, const char *name)
{
    return find_entry(store, name);
}

static const Entry *require_entry(const GecStore *store, const char *name, unsigned type, GecError *err)
{
    const Entry *entry = find_entry(store, name);
    if (entry && entry->type == type)
        return entry;
    gec_error_set(err, "%s has no %s named '%s'", store->path, type == MATRIX ? "matrix" : "entry", name);
    return NULL;
}

// In slices, which are summed while they are still in the cache. Without `keep`, `bytes` holds one slice.
static bool read_entry(const GecStore *store, const Entry *entry, void *bytes, bool keep, GecError *err)
{
    uint32_t checksum = 0;
    for (size_t at = 0; at < entry->size_bytes; at += SLICE_BYTES) {
        size_t size_bytes = GEC_MIN(entry->size_bytes - at, (size_t)SLICE_BYTES);
        uint8_t *slice = (uint8_t *)bytes + (keep ? at : 0);
        if (!gec_range_read(store->descriptor, entry->offset + at, slice, size_bytes))
            return gec_fail(err, "cannot read %s: %s", store->path, strerror(errno));
        checksum = crc32_z(checksum, slice, size_bytes);
    }
    return checksum == entry->checksum || fail_as_damaged(store, entry->name, err);
}

bool gec_store_matrix_shape(const GecStore *store, const char *name, size_t *rows, size_t *cols,
                            GecError *err)
{
    const Entry *entry = require_entry(store, name, MATRIX, err);
    if (entry) {
        *rows = entry->rows;
        *cols = entry->cols;
    }
    return entry;
}

bool gec_store_get_matrix(const GecStore *store, const char *name, float *values, size_t rows, size_t cols,
                          GecError *err)
{
    const Entry *entry = require_entry(store, name, MATRIX, err);
    if (entry && (entry->rows != rows || entry->cols != cols))
        return gec_fail(err, "%s: '%s' has the shape [%zu, %zu], but [%zu, %zu] is needed", store->path, name,
                        entry->rows, entry->cols, rows, cols);
    return entry && read_entry(store, entry, values, true, err);
}

char *gec_store_get_bytes(const GecStore *store, const char *name, GecArena *arena, size_t *size_bytes,
                          GecError *err)
{
    const Entry *entry = require_entry(store, name, BYTES, err);
    char *bytes = entry ? GEC_NEW(arena, char, entry->size_bytes + 1, err) : NULL;
    if (!bytes || !read_entry(store, entry, bytes, true, err))
        return NULL;
    if (size_bytes)
        *size_bytes = entry->size_bytes;
    return bytes;
}

json_t *gec_store_get_json(const GecStore *store, const char *name, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    size_t size_bytes;
    const char *text = arena ? gec_store_get_bytes(store, name, arena, &size_bytes, err) : NULL;
    json_error_t problem;
    json_t *value = text ? json_loadb(text, size_bytes, JSON_DECODE_ANY, &problem) : NULL;
    if (text && !value)
        gec_error_set(err, "%s: '%s' is not JSON: %s", store->path, name, problem.text);
    gec_arena_free(arena);
    return value;
}

bool gec_store_verify(const GecStore *store, GecError *err)
{
    void *slice = malloc(SLICE_BYTES);
    bool ok = slice || gec_fail(err, "out of memory");
    for (size_t i = 0; ok && i < store->entries.count; i++)
        ok = read_entry(store, &store->entries.items[i], slice, false, err);
    free(slice);
    return ok;
}
