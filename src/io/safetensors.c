#include "io/safetensors.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "io/ranges.h"

static bool parse_shape(const json_t *dims, GecTensorShape *shape)
{
    if (!json_is_array(dims) || json_array_size(dims) > GEC_MAX_TENSOR_RANK)
        return false;
    *shape = (GecTensorShape){.rank = (int)json_array_size(dims), .count = 1};
    for (int i = 0; i < shape->rank; i++) {
        const json_t *dim = json_array_get(dims, i);
        shape->dims[i] = json_integer_value(dim);
        if (!json_is_integer(dim) || json_integer_value(dim) < 0 ||
            __builtin_mul_overflow(shape->count, shape->dims[i], &shape->count))
            return false;
    }
    return true;
}

static bool parse_entry(GecOpenFile file, size_t data_offset, json_t *entry, GecArena *arena,
                        GecStoredTensor *tensor, GecError *err)
{
    const char *dtype;
    json_t *dims;
    json_int_t start, end;
    bool is_whole = gec_json_unpack(entry, err, "{s:s, s:o, s:[II!]}", "dtype", &dtype, "shape", &dims,
                                    "data_offsets", &start, &end);
    if (!is_whole && gec_is_out_of_memory(err))
        return false;
    if (!is_whole || !parse_shape(dims, &tensor->shape) || start < 0 || end < start)
        return gec_fail(err, "%s is damaged: the entry of '%s' makes no sense", file.path, tensor->name);
    if ((size_t)end > file.size_bytes - data_offset)
        return gec_fail(err, "%s is cut short: '%s' lies beyond its end; get the file again", file.path,
                        tensor->name);
    tensor->offset = data_offset + start;
    tensor->size_bytes = end - start;
    if (tensor->shape.count > tensor->size_bytes)
        return gec_fail(err, "%s is damaged: the size of '%s' does not fit its shape", file.path,
                        tensor->name);
    return (tensor->dtype = gec_arena_printf(arena, err, "%s", dtype));
}

static json_t *read_header(GecOpenFile file, size_t *data_offset, GecError *err)
{
    uint64_t header_bytes;
    json_t *header = NULL;
    char *text = NULL;
    if (!gec_range_read(file.descriptor, 0, &header_bytes, sizeof header_bytes) ||
        header_bytes > file.size_bytes - sizeof header_bytes)
        gec_error_set(err, "%s is not a safetensors file, or is cut short (if it came by git: git lfs pull)",
                      file.path);
    else if (header_bytes > GEC_MAX_JSON_BYTES)
        gec_error_set(err, "%s: its header is over the limit of %d MiB", file.path, GEC_MAX_JSON_BYTES >> 20);
    else if (!(text = malloc(header_bytes + 1)))
        gec_error_set(err, "out of memory");
    else if (!gec_range_read(file.descriptor, sizeof header_bytes, text, header_bytes) ||
             gec_json_parse(text, header_bytes, JSON_REJECT_DUPLICATES, &header, NULL, err))
        gec_error_set(err, "%s is damaged: its header is not a JSON object", file.path);
    free(text);
    if (!json_is_object(header)) {
        json_decref(header);
        return NULL;
    }
    *data_offset = sizeof header_bytes + header_bytes;
    return header;
}

bool gec_safetensors_index(GecOpenFile file, GecArena *arena, GecStoredTensors *tensors, GecError *err)
{
    size_t data_offset = 0;
    json_t *header = read_header(file, &data_offset, err);
    bool ok = header;
    json_object_del(header, "__metadata__");
    size_t unclaimed_bytes = file.size_bytes - data_offset; // so that a small file cannot ask for much memory
    for (void *at = json_object_iter(header); ok && at; at = json_object_iter_next(header, at)) {
        GecStoredTensor *tensor = GEC_PUSH(arena, tensors, err);
        ok = tensor && (tensor->name = gec_arena_printf(arena, err, "%s", json_object_iter_key(at))) &&
             parse_entry(file, data_offset, json_object_iter_value(at), arena, tensor, err) &&
             (!__builtin_sub_overflow(unclaimed_bytes, tensor->size_bytes, &unclaimed_bytes) ||
              gec_fail(err, "%s is damaged: its tensors overlap", file.path));
    }
    json_decref(header);
    return ok;
}
