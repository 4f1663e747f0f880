#include "tensor/weights_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[128];
} EntryName;

static EntryName entry_name(const char *folder, const GecParam *param)
{
    EntryName name;
    snprintf(name.text, sizeof name.text, "%s/%s", folder, param->name);
    return name;
}

static float *new_values(const GecParam *param, GecError *err)
{
    float *values = malloc(gec_param_count(param) * sizeof *values);
    if (!values)
        gec_error_set(err, "out of memory");
    return values;
}

static bool read_values(GecDevice *device, const GecParam *param, float *values, GecError *err)
{
    gec_param_read(device, param, values);
    return device->ops.wait(device, err);
}

static bool put_floats(GecStoreWriter *writer, const char *folder, const GecParam *param, const float *values,
                       size_t n_cols, GecError *err)
{
    size_t n_rows = param->master.n_rows;
    for (size_t i = 0; i < n_rows * n_cols; i++)
        if (!isfinite(values[i]))
            return gec_fail(err, "%s holds values that are not finite", param->name);
    return gec_store_put_matrix(writer, entry_name(folder, param).text, values, n_rows, n_cols, err);
}

static bool put_f32(GecStoreWriter *writer, GecDevice *device, const GecParam *param, GecError *err)
{
    float *values = new_values(param, err);
    bool ok = values && read_values(device, param, values, err) &&
              put_floats(writer, "weights", param, values, param->master.n_cols, err);
    free(values);
    return ok;
}

static bool put_int8(GecStoreWriter *writer, GecDevice *device, const GecParam *param, GecError *err)
{
    size_t count = gec_param_count(param);
    GecInt8Rows rows = {malloc(count), malloc(param->master.n_rows * sizeof(float))};
    bool ok = (rows.values && rows.scales) || gec_fail(err, "out of memory");
    if (ok)
        device->optional.unpack_int8(device, param->master, rows);
    ok = ok && put_floats(writer, "scales", param, rows.scales, 1, err) &&
         gec_store_put_bytes(writer, entry_name("weights", param).text, rows.values, count, err);
    free(rows.values);
    free(rows.scales);
    return ok;
}

bool gec_weights_put(GecStoreWriter *writer, const GecWeights *weights, GecError *err)
{
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next)
        if (!(param->master.dtype == GEC_PREPACKED_INT8 ? put_int8 : put_f32)(
                writer, gec_weights_device(weights), param, err))
            return false;
    return true;
}

bool gec_param_is_stored(const GecStore *store, const GecParam *param)
{
    return gec_store_has(store, entry_name("weights", param).text);
}

static bool is_stored_as_int8(const GecStore *store, const GecParam *param)
{
    return gec_store_has(store, entry_name("scales", param).text);
}

bool gec_param_stored_shape(const GecStore *store, const GecParam *param, size_t *n_rows, size_t *n_cols,
                            GecError *err)
{
    bool is_int8 = is_stored_as_int8(store, param);
    if (!gec_store_matrix_shape(store, entry_name(is_int8 ? "scales" : "weights", param).text, n_rows, n_cols,
                                err))
        return false;
    if (is_int8)
        *n_cols = param->master.n_cols;
    return true;
}

static bool get_f32(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err)
{
    GecMatrix master = param->master;
    bool is_direct = !device->is_gpu && !gec_is_prepacked(master) && master.data == param->value.data;
    float *copy = is_direct ? NULL : new_values(param, err);
    bool ok = (is_direct || copy) &&
              gec_store_get_matrix(store, entry_name("weights", param).text, is_direct ? master.data : copy,
                                   master.n_rows, master.n_cols, err);
    if (ok && copy)
        gec_param_write_rows(device, param, 0, master.n_rows, copy);
    free(copy);
    return ok;
}

static bool read_int8(const GecStore *store, const GecParam *param, GecArena *arena, GecInt8Rows *rows,
                      GecError *err)
{
    size_t n_rows = param->master.n_rows, size_bytes;
    if (!(rows->scales = GEC_NEW(arena, float, n_rows, err)) ||
        !gec_store_get_matrix(store, entry_name("scales", param).text, rows->scales, n_rows, 1, err) ||
        !(rows->values = (int8_t *)gec_store_get_bytes(store, entry_name("weights", param).text, arena,
                                                       &size_bytes, err)))
        return false;
    return (size_bytes == gec_param_count(param) && !memchr(rows->values, INT8_MIN, size_bytes)) ||
           gec_fail(err, "%s: %s is not %zu rows of %d numbers from -127 to 127", gec_store_path(store),
                    param->name, n_rows, param->master.n_cols);
}

static bool write_as_floats(GecDevice *device, const GecParam *param, GecInt8Rows rows, GecError *err)
{
    float *values = new_values(param, err);
    if (!values)
        return false;
    for (size_t i = 0, at = 0; i < (size_t)param->master.n_rows; i++)
        for (int j = 0; j < param->master.n_cols; j++, at++)
            values[at] = rows.scales[i] * (float)rows.values[at];
    gec_param_write_rows(device, param, 0, param->master.n_rows, values);
    free(values);
    return true;
}

static bool get_int8(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecInt8Rows rows;
    bool ok = arena && read_int8(store, param, arena, &rows, err);
    if (ok && param->master.dtype == GEC_PREPACKED_INT8)
        device->optional.pack_int8(device, &(GecPackInt8){.quantised = rows, .out = param->master});
    else
        ok = ok && write_as_floats(device, param, rows, err);
    gec_arena_free(arena);
    return ok;
}

bool gec_param_get(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err)
{
    return (is_stored_as_int8(store, param) ? get_int8 : get_f32)(store, device, param, err);
}

bool gec_weights_get(const GecStore *store, GecWeights *weights, const GecParam *end, GecError *err)
{
    bool has_int8 = false;
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next)
        has_int8 |= is_stored_as_int8(store, param);
    if (!end && !gec_weights_expect(weights, has_int8, err))
        return false;
    for (const GecParam *param = gec_weights_first(weights); param != end; param = param->next)
        if (!gec_param_get(store, gec_weights_device(weights), param, err))
            return false;
    return true;
}

static bool get_mean(const GecStore *const *stores, int n_stores, GecDevice *device, const GecParam *param,
                     GecError *err)
{
    size_t count = gec_param_count(param);
    float *values = new_values(param, err);
    double *sums = calloc(count, sizeof *sums); // so that the mean of equal weights is those weights
    bool ok = (values && sums) || gec_fail(err, "out of memory");
    for (int n = 0; ok && n < n_stores; n++) {
        ok = gec_store_get_matrix(stores[n], entry_name("weights", param).text, values, param->master.n_rows,
                                  param->master.n_cols, err);
        for (size_t i = 0; ok && i < count; i++)
            sums[i] += values[i];
    }
    for (size_t i = 0; ok && i < count; i++)
        values[i] = (float)(sums[i] / n_stores);
    if (ok)
        gec_param_write_rows(device, param, 0, param->master.n_rows, values);
    free(values);
    free(sums);
    return ok;
}

bool gec_weights_get_mean(const GecStore *const *stores, int n_stores, GecWeights *weights, GecError *err)
{
    GecDevice *device = gec_weights_device(weights);
    for (const GecParam *param = gec_weights_first(weights); param; param = param->next)
        if (!(n_stores == 1 ? get_f32(*stores, device, param, err)
                            : get_mean(stores, n_stores, device, param, err)))
            return false;
    return true;
}

bool gec_weights_hash(GecHasher *hasher, const GecWeights *weights, GecError *err)
{
    bool ok = true;
    for (const GecParam *param = gec_weights_first(weights); ok && param; param = param->next) {
        float *values = new_values(param, err);
        ok = values && read_values(gec_weights_device(weights), param, values, err);
        if (ok) {
            gec_hasher_add_text(hasher, param->name);
            gec_hasher_add(hasher, values, gec_param_count(param) * sizeof *values);
        }
        free(values);
    }
    return ok;
}

bool gec_store_finish(GecStoreWriter *writer, bool all_went_well, GecError *err)
{
    if (all_went_well)
        return gec_store_publish(writer, err);
    gec_store_abandon(writer);
    return false;
}
