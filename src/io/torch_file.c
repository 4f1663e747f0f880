#include "io/torch_file.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "base/choice.h"
#include "base/tally.h"
#include "io/pickle.h"

static const struct {
    const char *global, *dtype;
    size_t item_bytes;
} STORAGE_TYPES[] = {{"torch.FloatStorage", "F32", 4},     {"torch.HalfStorage", "F16", 2},
                     {"torch.BFloat16Storage", "BF16", 2}, {"torch.DoubleStorage", "F64", 8},
                     {"torch.LongStorage", "I64", 8},      {"torch.IntStorage", "I32", 4},
                     {"torch.ShortStorage", "I16", 2},     {"torch.CharStorage", "I8", 1},
                     {"torch.ByteStorage", "U8", 1},       {"torch.BoolStorage", "BOOL", 1}};

enum { MAX_NAME_BYTES = 512 };

// The values that some tensors are views of.
typedef struct {
    size_t item_bytes; // 0 until a tensor uses it
    GecBytes data;
} Storage;

typedef struct {
    GecBytes file;
    GecArena *arena;
    GecTally keys; // of the storages, in their order
    GEC_LIST(Storage) storages;
} Reader;

static int find_storage_type(const char *global)
{
    for (size_t i = 0; i < GEC_COUNT(STORAGE_TYPES); i++)
        if (strcmp(global, STORAGE_TYPES[i].global) == 0)
            return (int)i;
    return -1;
}

static bool is_allowed(const char *global)
{
    return find_storage_type(global) >= 0 ||
           gec_choice_index("collections.OrderedDict|torch._utils._rebuild_tensor|torch._utils._rebuild_"
                            "tensor_v2|torch._utils._rebuild_parameter",
                            global) >= 0;
}

// NULL unless there is such an item, of that kind.
static const GecPickled *item_of(const GecPickled *owner, size_t index, GecPickledKind kind)
{
    return owner && index < owner->items.count && owner->items.items[index]->kind == kind
               ? owner->items.items[index]
               : NULL;
}

static bool get_size(const GecPickled *owner, size_t index, size_t *size)
{
    const GecPickled *item = item_of(owner, index, GEC_PICKLED_INT);
    *size = item ? item->number : 0;
    return item && item->number >= 0;
}

static Storage *storage_named(Reader *reader, const char *key, GecError *err)
{
    const GecTallied *entry = gec_tally_enter(&reader->keys, key, reader->arena, err);
    if (!entry)
        return NULL;
    size_t index = entry - reader->keys.entries.items;
    return index < reader->storages.count ? &reader->storages.items[index]
                                          : GEC_PUSH(reader->arena, &reader->storages, err);
}

// The arguments of _rebuild_tensor: (storage, offset, sizes, strides, ...). NULL for any other value.
static const GecPickled *tensor_arguments(const GecPickled *value)
{
    if (value->kind == GEC_PICKLED_CALL && strstr(value->text, "_rebuild_parameter"))
        value = item_of(value->argument, 0, GEC_PICKLED_CALL);
    return value && value->kind == GEC_PICKLED_CALL && strstr(value->text, "_rebuild_tensor")
               ? value->argument
               : NULL;
}

static bool read_shape(const GecPickled *sizes, const GecPickled *strides, GecStoredTensor *tensor)
{
    GecTensorShape *shape = &tensor->shape;
    size_t steps[GEC_MAX_TENSOR_RANK];
    if (!sizes || sizes->items.count > GEC_MAX_TENSOR_RANK)
        return false;
    *shape = (GecTensorShape){(int)sizes->items.count, .count = 1};
    for (int i = shape->rank; i-- > 0;) {
        if (!get_size(sizes, i, &shape->dims[i]) || !get_size(strides, i, &steps[i]))
            return false;
        tensor->order = shape->dims[i] > 1 && steps[i] != shape->count ? GEC_STRIDED : tensor->order;
        if (__builtin_mul_overflow(shape->count, shape->dims[i], &shape->count))
            return false;
    }
    if (tensor->order == GEC_STRIDED && shape->rank == 2 && steps[0] == 1 && steps[1] == shape->dims[0])
        tensor->order = GEC_COLUMN_MAJOR; // as those converted from TensorFlow are
    return true;
}

// A tensor before its storage has been found in the file.
typedef struct {
    GecStoredTensor tensor;
    size_t storage, first_item;
} View;

typedef GEC_LIST(View) Views;

static bool add_view(Reader *reader, const GecPickled *name, const GecPickled *value, Views *views,
                     GecError *err)
{
    const GecPickled *arguments = tensor_arguments(value);
    if (!arguments || !name)
        return true;
    const GecPickled *reference = item_of(arguments, 0, GEC_PICKLED_PERSISTENT),
                     *id = reference ? reference->argument : NULL;
    const GecPickled *type = item_of(id, 1, GEC_PICKLED_GLOBAL), *key = item_of(id, 2, GEC_PICKLED_TEXT);
    int type_index = type ? find_storage_type(type->text) : -1;
    View view = {.tensor.name = name->text};
    if (type_index < 0 || !key ||
        strnlen(name->text, MAX_NAME_BYTES) + strnlen(key->text, MAX_NAME_BYTES) >= MAX_NAME_BYTES ||
        item_of(id, 5, GEC_PICKLED_LIST) || !get_size(arguments, 1, &view.first_item) ||
        !read_shape(item_of(arguments, 2, GEC_PICKLED_LIST), item_of(arguments, 3, GEC_PICKLED_LIST),
                    &view.tensor))
        return gec_fail(err, "its entry of '%.100s' makes no sense", name->text);
    Storage *storage = storage_named(reader, key->text, err);
    View *slot = storage ? GEC_PUSH(reader->arena, views, err) : NULL;
    if (!slot)
        return false;
    storage->item_bytes = STORAGE_TYPES[type_index].item_bytes;
    view.storage = storage - reader->storages.items;
    view.tensor.dtype = STORAGE_TYPES[type_index].dtype;
    *slot = view;
    return true;
}

// Python 2 gives an OrderedDict its items as a list of pairs.
static bool read_state_dict(Reader *reader, GecBytes *pickle, Views *views, GecError *err)
{
    const GecPickled *dict = gec_pickle_read(pickle, is_allowed, reader->arena, err);
    const GecPickled *pairs =
        dict && dict->kind == GEC_PICKLED_CALL ? item_of(dict->argument, 0, GEC_PICKLED_LIST) : NULL;
    bool ok = dict;
    for (size_t i = 0; ok && i + 1 < dict->items.count; i += 2)
        ok = add_view(reader, item_of(dict, i, GEC_PICKLED_TEXT), dict->items.items[i + 1], views, err);
    for (size_t i = 0; ok && pairs && i < pairs->items.count; i++) {
        const GecPickled *pair = pairs->items.items[i];
        ok = pair->items.count != 2 ||
             add_view(reader, item_of(pair, 0, GEC_PICKLED_TEXT), pair->items.items[1], views, err);
    }
    return ok && (views->count || gec_fail(err, "it holds no state dict of tensors"));
}

// PyTorch does not compress its members, so libarchive gives each one in place.
static bool read_member(Reader *reader, struct archive *zip, struct archive_entry *entry, GecBytes *data,
                        GecError *err)
{
    const void *start = reader->file.at;
    size_t size_bytes = 0;
    if (archive_entry_size(entry) &&
        archive_read_data_block(zip, &start, &size_bytes, &(la_int64_t){0}) != ARCHIVE_OK)
        return gec_fail(err, "its zip archive is damaged or cut short");
    *data = (GecBytes){start, (const uint8_t *)start + size_bytes};
    return ((uintptr_t)data->at >= (uintptr_t)reader->file.at &&
            (uintptr_t)data->end <= (uintptr_t)reader->file.end) ||
           gec_fail(err, "it was compressed after PyTorch saved it");
}

static bool read_zip(Reader *reader, Views *views, GecError *err)
{
    struct archive *zip = archive_read_new();
    struct archive_entry *entry;
    GecBytes pickle = {0};
    bool ok = (zip && archive_read_support_format_zip_seekable(zip) == ARCHIVE_OK) ||
              gec_fail(err, "out of memory");
    bool is_open = ok && archive_read_open_memory(zip, reader->file.at, reader->file.end - reader->file.at) ==
                             ARCHIVE_OK;
    while (ok && is_open && archive_read_next_header(zip, &entry) == ARCHIVE_OK) {
        const char *path = archive_entry_pathname(entry), *name = path ? strchrnul(path, '/') : "";
        if (strcmp(name, "/data.pkl") == 0) {
            ok = read_member(reader, zip, entry, &pickle, err);
        } else if (strncmp(name, "/data/", strlen("/data/")) == 0) {
            Storage *storage = storage_named(reader, name + strlen("/data/"), err);
            ok = storage && read_member(reader, zip, entry, &storage->data, err);
        }
    }
    archive_read_free(zip);
    return ok && (pickle.at || gec_fail(err, "its zip archive is cut short, or is not PyTorch's")) &&
           read_state_dict(reader, &pickle, views, err);
}

// Three pickles of no interest, the state dict, a list of the storages' keys, and then each storage after its
// count.
static bool read_legacy(Reader *reader, Views *views, GecError *err)
{
    GecBytes rest = reader->file;
    for (int i = 0; i < 3; i++)
        if (!gec_pickle_read(&rest, is_allowed, reader->arena, err))
            return false;
    const GecPickled *keys = read_state_dict(reader, &rest, views, err)
                                 ? gec_pickle_read(&rest, is_allowed, reader->arena, err)
                                 : NULL;
    for (size_t i = 0; keys && i < keys->items.count; i++) {
        const GecPickled *key = item_of(keys, i, GEC_PICKLED_TEXT);
        const GecTallied *entry = key && strnlen(key->text, MAX_NAME_BYTES) < MAX_NAME_BYTES
                                      ? gec_tally_find(&reader->keys, key->text)
                                      : NULL;
        uint64_t count;
        if (!entry || rest.end - rest.at < (ptrdiff_t)sizeof count)
            return gec_fail(err, "it is cut short, or holds more than a state dict");
        Storage *storage = &reader->storages.items[entry - reader->keys.entries.items];
        memcpy(&count, rest.at, sizeof count);
        rest.at += sizeof count;
        storage->data =
            (GecBytes){rest.at, rest.at + GEC_MIN(count, (size_t)(rest.end - rest.at) / storage->item_bytes) *
                                              storage->item_bytes};
        rest.at = storage->data.end;
    }
    return keys;
}

static bool place_view(const Reader *reader, View view, GecArena *arena, GecStoredTensors *tensors,
                       GecError *err)
{
    const Storage *storage = &reader->storages.items[view.storage];
    size_t n_items = (size_t)(storage->data.end - storage->data.at) / storage->item_bytes;
    size_t n_needed =
        view.tensor.order == GEC_STRIDED ? 0 : view.tensor.shape.count; // such a tensor is never read
    if (!storage->data.at || view.first_item > n_items || n_needed > n_items - view.first_item)
        return gec_fail(err, "it is cut short: '%s' lies beyond its end; get the file again",
                        view.tensor.name);
    view.tensor.offset = storage->data.at - reader->file.at + view.first_item * storage->item_bytes;
    view.tensor.size_bytes = n_needed * storage->item_bytes;
    GecStoredTensor *slot = GEC_PUSH(arena, tensors, err);
    if (slot)
        *slot = view.tensor;
    return slot && (slot->name = gec_arena_printf(arena, err, "%s", view.tensor.name));
}

static bool index_bytes(GecBytes file, GecArena *arena, GecStoredTensors *tensors, GecError *err)
{
    static const char ZIP[] = "PK\3\4";
    enum { PICKLE_START = 0x80 };
    Reader reader = {file, .arena = gec_arena_new(err)};
    Views views = {0};
    bool ok = reader.arena &&
              (memcmp(file.at, ZIP, strlen(ZIP)) == 0 ? read_zip(&reader, &views, err)
               : *file.at == PICKLE_START
                   ? read_legacy(&reader, &views, err)
                   : gec_fail(err, "it is not a file of PyTorch's (if it came by git: git lfs pull)"));
    for (size_t i = 0; ok && i < views.count; i++)
        ok = place_view(&reader, views.items[i], arena, tensors, err);
    gec_arena_free(reader.arena);
    return ok;
}

bool gec_torch_file_index(GecOpenFile file, GecArena *arena, GecStoredTensors *tensors, GecError *err)
{
    if (file.size_bytes < sizeof(uint64_t))
        return gec_fail(err, "%s is cut short; get the file again", file.path);
    uint8_t *bytes = mmap(NULL, file.size_bytes, PROT_READ, MAP_PRIVATE, file.descriptor, 0);
    if (bytes == MAP_FAILED)
        return gec_fail(err, "cannot read %s: %s", file.path, strerror(errno));
    bool ok = index_bytes((GecBytes){bytes, bytes + file.size_bytes}, arena, tensors, err);
    munmap(bytes, file.size_bytes);
    return ok || gec_fail_blaming(err, "cannot load %s: %s", file.path, err->message);
}
