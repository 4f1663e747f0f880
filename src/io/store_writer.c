// An entry is a contiguous dataset, float32 [rows, cols] or uint8 [size], with a CRC-32 attribute; HDF5's own
// checksums cover the rest. HDF5 lays the file out, but the values go straight to their offsets, so that a
// failure has the system's reason.
#include "io/store.h"

#include <errno.h>
#include <hdf5.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "io/ranges.h"
#include "io/store_index.h"

struct GecStoreWriter {
    GecPath path, draft;
    GecName folder;
    hid_t file, link_options, dataset_options;
    bool has_failed;
};

// The first HDF5 call of every writer.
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

static bool write_attribute(hid_t object, const char *name, hid_t type, const void *value)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = H5Awrite(attribute, type, value) >= 0;
    ok &= H5Aclose(attribute) >= 0;
    H5Sclose(space);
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

    char kind[GEC_STORE_KIND_BYTES] = "";
    snprintf(kind, sizeof kind, "%s", format.kind);
    hid_t kind_type = H5Tcopy(H5T_C_S1);
    H5Tset_size(kind_type, sizeof kind);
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
        gec_draft_keep_mode(writer->draft.text, path);
        return writer;
    }
    return NULL;
}

void gec_store_write_within(GecStoreWriter *writer, GecName folder)
{
    writer->folder = folder;
}

static bool put(GecStoreWriter *writer, const char *name, hid_t type, int rank, const hsize_t *dims,
                const void *bytes, GecError *err)
{
    hid_t space = H5Screate_simple(rank, dims, NULL);
    size_t size_bytes = H5Sget_simple_extent_npoints(space) * H5Tget_size(type);
    uint32_t checksum = size_bytes ? libdeflate_crc32(0, bytes, size_bytes) : 0;
    GecPath whole;
    snprintf(whole.text, sizeof whole.text, "%s%s", writer->folder.text, name);
    errno = 0;
    hid_t dataset = H5Dcreate2(writer->file, whole.text, type, space, writer->link_options,
                               writer->dataset_options, H5P_DEFAULT);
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
    char *text = gec_json_encode(value, JSON_COMPACT | JSON_ENCODE_ANY, err);
    if (!text) {
        writer->has_failed = true;
        return gec_fail_within(err, "cannot write %s", writer->path.text);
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
