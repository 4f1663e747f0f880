#include "io/tensor_files.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/tally.h"
#include "io/folder.h"
#include "io/ranges.h"
#include "io/safetensors.h"
#include "io/torch_file.h"

enum { MAX_SHARDS = 256 };

const char *const gec_weight_file_names[] = {"model.safetensors", "model.safetensors.index.json",
                                             "pytorch_model.bin", "pytorch_model.bin.index.json", NULL};

struct GecTensorFiles {
    GecArena *arena;
    const char *name;
    GEC_LIST(GecOpenFile) files;
    GecStoredTensors tensors;
    GecTally names; // of the tensors, in their order; each one's count is the index of its file
};

static bool is_plain_file_name(const char *name)
{
    static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
    return name && *name && *name != '.' && !name[strspn(name, ALLOWED)] && strlen(name) <= NAME_MAX;
}

bool gec_weight_files_list(const char *folder, GecArena *arena, GecWords *names, GecError *err)
{
    const char *const *first = gec_weight_file_names;
    while (*first && !gec_folder_has(folder, *first))
        first++;
    if (!*first)
        return gec_fail(err, "the folder %s has no model.safetensors or pytorch_model.bin", folder);
    *names = (GecWords){(const char **)first, 1};
    if (!strstr(*first, ".index.json"))
        return true;
    json_t *index = gec_folder_read_json(folder, *first, false, err),
           *map = json_object_get(index, "weight_map");
    GecTally shards = {0};
    bool ok = index && (json_object_size(map) || gec_fail(err, "%s/%s has no weight_map", folder, *first));
    for (void *at = json_object_iter(map); ok && at; at = json_object_iter_next(map, at)) {
        const char *shard = json_string_value(json_object_iter_value(at));
        ok = ((is_plain_file_name(shard) && shards.entries.count < MAX_SHARDS) ||
              gec_fail(err, "%s/%s must name under %d files, in its own folder", folder, *first,
                       MAX_SHARDS)) &&
             gec_tally_count(&shards, shard, arena, err);
    }
    json_decref(index);
    *names =
        (GecWords){ok ? GEC_NEW(arena, const char *, shards.entries.count, err) : NULL, shards.entries.count};
    for (size_t i = 0; names->items && i < names->count; i++)
        names->items[i] = shards.entries.items[i].text;
    return names->items;
}

bool gec_weight_files_stamp(const char *folder, uint64_t *stamp, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecWords names;
    GecPath path;
    bool ok = arena && gec_weight_files_list(folder, arena, &names, err);
    *stamp = 0;
    for (size_t i = 0; ok && i < names.count; i++)
        if ((ok = gec_path_format(&path, err, "%s/%s", folder, names.items[i])))
            *stamp += gec_file_stamp(path.text);
    gec_arena_free(arena);
    return ok;
}

bool gec_weight_files_check_stamp(const char *folder, uint64_t stamp, GecError *err)
{
    uint64_t now;
    return gec_weight_files_stamp(folder, &now, err) &&
           (now == stamp ||
            gec_fail(err, "the weights in %s have changed since the run began; run it again", folder));
}

static bool add_file(GecTensorFiles *files, const char *path, GecError *err)
{
    GecOpenFile *file = path ? GEC_PUSH(files->arena, &files->files, err) : NULL;
    struct stat status;
    if (!file)
        return false;
    *file = (GecOpenFile){path, .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return gec_fail(err, "cannot open %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return gec_fail(err, "%s is not a plain file", path);
    file->size_bytes = status.st_size;
    bool is_pickled = fnmatch("*.bin", path, 0) == 0 || fnmatch("*.th", path, 0) == 0;
    GecTensorIndexer *index = is_pickled ? gec_torch_file_index : gec_safetensors_index;
    if (!index(*file, files->arena, &files->tensors, err))
        return false;
    for (size_t i = files->names.entries.count; i < files->tensors.count; i++) {
        GecTallied *entry = gec_tally_enter(&files->names, files->tensors.items[i].name, files->arena, err);
        if (!entry)
            return false;
        if (files->names.entries.count == i)
            return gec_fail(err, "%s is damaged: '%s' is there twice", path, entry->text);
        entry->count = files->files.count - 1;
    }
    return true;
}

static bool add_files(GecTensorFiles *files, const char *path, GecError *err)
{
    GecWords names;
    if (!gec_is_folder(path))
        return add_file(files, files->name = gec_arena_printf(files->arena, err, "%s", path), err);
    bool ok = gec_weight_files_list(path, files->arena, &names, err);
    for (size_t i = 0; ok && i < names.count; i++)
        ok = add_file(files, gec_arena_printf(files->arena, err, "%s/%s", path, names.items[i]), err);
    return ok && (files->name = gec_arena_printf(files->arena, err, "%s",
                                                 names.count == 1 ? files->files.items->path : path));
}

GecTensorFiles *gec_tensor_files_open(const char *path, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecTensorFiles *files = arena ? GEC_NEW(arena, GecTensorFiles, 1, err) : NULL;
    if (!files) {
        gec_arena_free(arena);
        return NULL;
    }
    files->arena = arena;
    if (add_files(files, path, err))
        return files;
    gec_tensor_files_close(files);
    return NULL;
}

void gec_tensor_files_close(GecTensorFiles *files)
{
    if (!files)
        return;
    for (size_t i = 0; i < files->files.count; i++)
        if (files->files.items[i].descriptor >= 0)
            close(files->files.items[i].descriptor);
    gec_arena_free(files->arena);
}

const char *gec_tensor_files_name(const GecTensorFiles *files)
{
    return files->name;
}

size_t gec_tensor_files_bytes(const GecTensorFiles *files)
{
    size_t size_bytes = 0;
    for (size_t i = 0; i < files->files.count; i++)
        size_bytes += files->files.items[i].size_bytes;
    return size_bytes;
}

bool gec_tensor_files_digest(const GecTensorFiles *files, GecDigest *digest, GecError *err)
{
    if (files->files.count == 1)
        return gec_digest_file(files->name, digest, err);
    GecHasher *hasher = gec_hasher_new(err);
    bool ok = hasher;
    for (size_t i = 0; ok && i < files->files.count; i++)
        if ((ok = gec_digest_file(files->files.items[i].path, digest, err)))
            gec_hasher_add_text(hasher, digest->hex);
    if (hasher)
        *digest = gec_hasher_finish(hasher);
    return ok;
}

bool gec_tensor_files_have(const GecTensorFiles *files, const char *name)
{
    return gec_tally_find(&files->names, name);
}

static bool check_readable(const GecStoredTensor *tensor, const char *path, GecError *err)
{
    bool is_narrow = strcmp(tensor->dtype, "F16") == 0 || strcmp(tensor->dtype, "BF16") == 0;
    if (!is_narrow && strcmp(tensor->dtype, "F32") != 0)
        return gec_fail(err, "%s: '%s' is %s; only F32, F16 and BF16 can be read", path, tensor->name,
                        tensor->dtype);
    if (tensor->order == GEC_STRIDED)
        return gec_fail(err, "%s: '%s' is a view with gaps or repeats; make it contiguous and save it again",
                        path, tensor->name);
    size_t value_bytes = is_narrow ? sizeof(uint16_t) : sizeof(float);
    return (tensor->size_bytes % value_bytes == 0 &&
            tensor->size_bytes / value_bytes == tensor->shape.count) ||
           gec_fail(err, "%s is damaged: the size of '%s' does not fit its shape", path, tensor->name);
}

static const GecStoredTensor *find_tensor(const GecTensorFiles *files, const char *name, GecOpenFile *file,
                                          GecError *err)
{
    const GecTallied *entry = gec_tally_find(&files->names, name);
    if (!entry) {
        gec_error_set(err, "%s has no tensor named '%s'", files->name, name);
        return NULL;
    }
    *file = files->files.items[entry->count];
    const GecStoredTensor *tensor = &files->tensors.items[entry - files->names.entries.items];
    return check_readable(tensor, file->path, err) ? tensor : NULL;
}

bool gec_tensor_files_shape(const GecTensorFiles *files, const char *name, GecTensorShape *shape,
                            GecError *err)
{
    const GecStoredTensor *tensor = find_tensor(files, name, &(GecOpenFile){0}, err);
    if (tensor)
        *shape = tensor->shape;
    return tensor;
}

static float from_f16(uint16_t bits)
{
    int exponent = bits >> 10 & 0x1F, fraction = bits & 0x3FF;
    float magnitude = exponent == 0   ? ldexpf(fraction, -24)
                      : exponent < 31 ? ldexpf(fraction | 0x400, exponent - 25)
                      : fraction      ? NAN
                                      : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

static float from_bf16(uint16_t bits)
{
    uint32_t wide = (uint32_t)bits << 16;
    float value;
    memcpy(&value, &wide, sizeof value);
    return value;
}

// In place, from the last value down, so that none is overwritten before it is read.
static void widen(float *values, size_t count, float (*convert)(uint16_t))
{
    for (size_t i = count; i-- > 0;) {
        uint16_t bits;
        memcpy(&bits, (const char *)values + i * sizeof bits, sizeof bits);
        values[i] = convert(bits);
    }
}

static bool transpose(float *values, size_t rows, size_t cols, GecError *err)
{
    float *columns = malloc(rows * cols * sizeof *values);
    if (!columns)
        return gec_fail(err, "out of memory");
    memcpy(columns, values, rows * cols * sizeof *values);
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++)
            values[row * cols + col] = columns[col * rows + row];
    free(columns);
    return true;
}

bool gec_tensor_files_read(const GecTensorFiles *files, const char *name, float *values, size_t rows,
                           size_t cols, GecError *err)
{
    GecOpenFile file;
    const GecStoredTensor *tensor = find_tensor(files, name, &file, err);
    if (!tensor)
        return false;
    GecTensorShape shape = tensor->shape;
    if (shape.rank != 1 && shape.rank != 2)
        return gec_fail(err, "%s: '%s' has %d dimensions, not one or two", file.path, name, shape.rank);
    size_t file_rows = shape.rank == 2 ? shape.dims[0] : 1, file_cols = shape.dims[shape.rank - 1];
    if (file_rows != rows || file_cols != cols)
        return gec_fail(err, "%s: '%s' has the shape [%zu, %zu], but [%zu, %zu] is needed", file.path, name,
                        file_rows, file_cols, rows, cols);

    if (!gec_range_read(file.descriptor, tensor->offset, values, tensor->size_bytes))
        return gec_fail(err, "cannot read %s: %s", file.path, strerror(errno));
    if (strcmp(tensor->dtype, "F32") != 0)
        widen(values, shape.count, strcmp(tensor->dtype, "F16") == 0 ? from_f16 : from_bf16);
    return tensor->order == GEC_ROW_MAJOR || !shape.count || transpose(values, rows, cols, err);
}
