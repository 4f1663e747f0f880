#include "tensor/hf_tensors.h"

#include <stdlib.h>
#include <string.h>

#include "io/safetensors_writer.h"

GecHfTensors gec_hf_tensors(const GecWeights *weights)
{
    GecError unused;
    GecArena *arena = gec_arena_new(&unused);
    return (GecHfTensors){.weights = weights, .arena = arena, .is_incomplete = !arena};
}

void gec_hf_tensors_free(GecHfTensors *list)
{
    gec_tensor_files_close(list->file);
    gec_arena_free(list->arena);
}

// The size of the parameter's part. Biases are stacked side by side, matrices one above another.
static int n_cols_of(const GecHfTensor *tensor)
{
    GecMatrix whole = tensor->param->master;
    return whole.n_rows == 1 ? whole.n_cols / tensor->n_parts : whole.n_cols;
}

static int n_rows_of(const GecHfTensor *tensor)
{
    return GEC_MAX(tensor->param->master.n_rows / tensor->n_parts, 1);
}

void gec_hf_tensors_add(GecHfTensors *list, GecHfTensor tensor)
{
    GecError unused;
    GecHfTensor *added = tensor.param && list->arena ? GEC_PUSH(list->arena, &list->tensors, &unused) : NULL;
    list->is_incomplete |= !added;
    if (!added)
        return;
    tensor.n_parts = GEC_MAX(tensor.n_parts, 1);
    tensor.n_rows = tensor.n_rows ? tensor.n_rows : n_rows_of(&tensor);
    tensor.n_cols = tensor.n_cols ? tensor.n_cols : n_cols_of(&tensor);
    *added = tensor;
}

void gec_hf_tensors_add_layers(GecHfTensors *list, GecName ours, GecName theirs, const GecRename *names)
{
    static const char *const ENDS[][2] = {{"weight", "weight"}, {"gain", "weight"}, {"bias", "bias"}};
    for (size_t end = 0; end < GEC_COUNT(ENDS); end++)
        for (const GecRename *name = names; name->ours; name++) {
            const GecParam *param = gec_weights_find(
                list->weights, gec_name("%s%s.%s", ours.text, name->ours, ENDS[end][0]).text);
            if (param)
                gec_hf_tensors_add(
                    list, (GecHfTensor){param, gec_name("%s%s.%s", theirs.text, name->theirs, ENDS[end][1]),
                                        name->part, name->n_parts, .is_matrix = end == 0});
        }
}

bool gec_hf_tensors_open(GecHfTensors *list, const char *folder, GecError *err)
{
    return (list->file = gec_tensor_files_open(folder, err));
}

// Files converted from TensorFlow call a norm's weight and bias gamma and beta.
static GecName name_in_file(const GecTensorFiles *file, const GecHfTensor *tensor)
{
    const char *name = tensor->name.text, *norm = strstr(name, "LayerNorm.");
    if (!norm)
        return tensor->name;
    GecName old =
        gec_name("%.*sLayerNorm.%s", (int)(norm - name), name, strstr(norm, "weight") ? "gamma" : "beta");
    return gec_tensor_files_have(file, old.text) ? old : tensor->name;
}

bool gec_hf_tensors_check(const GecHfTensors *list, GecError *err)
{
    if (list->is_incomplete)
        return gec_fail(err, "out of memory");
    size_t n_values = 0;
    for (size_t i = 0; i < list->tensors.count; i++) {
        const GecHfTensor *tensor = &list->tensors.items[i];
        GecName name = name_in_file(list->file, tensor);
        GecTensorShape shape;
        if (!gec_tensor_files_shape(list->file, name.text, &shape, err))
            return false;
        size_t n_rows = shape.rank > 1 ? shape.dims[0] : 1, n_cols = shape.count / GEC_MAX(n_rows, 1);
        if (n_rows != (size_t)tensor->n_rows || n_cols != (size_t)tensor->n_cols)
            return gec_fail(err, "%s: '%s' has the shape [%zu, %zu], but config.json calls for [%d, %d]",
                            gec_tensor_files_name(list->file), name.text, n_rows, n_cols, tensor->n_rows,
                            tensor->n_cols);
        n_values += shape.count;
    }
    return n_values <= gec_tensor_files_bytes(list->file) ||
           gec_fail(err, "%s is damaged: it is too small for the weights that it describes",
                    gec_tensor_files_name(list->file));
}

// `part` is the tensor's place among the parameter's values.
static bool read_part(const GecTensorFiles *file, const GecHfTensor *tensor, float *part, GecError *err)
{
    size_t n_cols = tensor->n_cols, n_own_cols = n_cols_of(tensor);
    GecName name = name_in_file(file, tensor);
    if (!tensor->first_row && tensor->n_rows == n_rows_of(tensor) && n_cols == n_own_cols)
        return gec_tensor_files_read(file, name.text, part, tensor->n_rows, n_cols, err);
    float *rows = malloc(tensor->n_rows * n_cols * sizeof *rows);
    bool ok = rows ? gec_tensor_files_read(file, name.text, rows, tensor->n_rows, n_cols, err)
                   : gec_fail(err, "out of memory");
    for (int row = 0; ok && row < n_rows_of(tensor); row++)
        memcpy(part + row * n_own_cols,
               rows + GEC_MIN(GEC_MAX(tensor->first_row + row, 0), tensor->n_rows - 1) * n_cols,
               n_own_cols * sizeof *rows);
    free(rows);
    return ok;
}

bool gec_hf_tensors_read(const GecHfTensors *list, GecError *err)
{
    bool ok = gec_hf_tensors_check(list, err);
    for (size_t i = 0; ok && i < list->tensors.count; i += list->tensors.items[i].n_parts) {
        const GecHfTensor *parts = &list->tensors.items[i];
        size_t count = gec_param_count(parts->param);
        float *values = malloc(count * sizeof *values);
        ok = values || gec_fail(err, "out of memory");
        for (int n = 0; ok && n < parts->n_parts; n++)
            ok = read_part(list->file, &parts[n], values + n * (count / parts->n_parts), err);
        if (ok)
            gec_param_write_rows(gec_weights_device(list->weights), parts->param, 0,
                                 parts->param->master.n_rows, values);
        free(values);
    }
    return ok;
}

static bool fill_tensor(const void *context, size_t index, float *rows, GecError *err)
{
    const GecHfTensors *list = context;
    const GecHfTensor *tensor = &list->tensors.items[index];
    GecDevice *device = gec_weights_device(list->weights);
    size_t count = gec_param_count(tensor->param), part_count = count / tensor->n_parts;
    float *values = tensor->values ? NULL : malloc(count * sizeof *values);
    if (!values && !tensor->values)
        return gec_fail(err, "out of memory");
    if (values)
        gec_param_read(device, tensor->param, values);
    bool ok = device->ops.wait(device, err);
    size_t n_cols = n_cols_of(tensor), n_left_out = GEC_MAX(-tensor->first_row, 0) * n_cols;
    memcpy(rows + GEC_MAX(tensor->first_row, 0) * n_cols,
           (values ? values : tensor->values) + tensor->part * part_count + n_left_out,
           (part_count - n_left_out) * sizeof *rows);
    free(values);
    return ok;
}

bool gec_hf_tensors_write(const GecHfTensors *list, const char *folder, GecError *err)
{
    if (list->is_incomplete)
        return gec_fail(err, "out of memory");
    GecPath path;
    GecTensorEntry *entries = GEC_NEW(list->arena, GecTensorEntry, list->tensors.count, err);
    for (size_t i = 0; entries && i < list->tensors.count; i++) {
        const GecHfTensor *tensor = &list->tensors.items[i];
        entries[i] = (GecTensorEntry){tensor->name.text, tensor->n_rows, n_cols_of(tensor),
                                      .is_vector = tensor->n_rows == 1 && !tensor->is_matrix};
    }
    return entries && gec_path_format(&path, err, "%s/model.safetensors", folder) &&
           gec_safetensors_write(path.text,
                                 &(GecTensorSource){entries, list->tensors.count, fill_tensor, list}, err);
}
