#include "tensor/weights_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/rotation.h"

typedef struct {
    char text[128];
} EntryName;

static EntryName entry_name(const char *folder, const GecParam *param)
{
    EntryName name;
    snprintf(name.text, sizeof name.text, "%s/%s", folder, param->name);
    return name;
}

static const char *scales_folder(bool is_unrotated)
{
    return is_unrotated ? "scales" : "rotated_scales";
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
    GecInt8Rows rows = {.values = malloc(count), .scales = malloc(param->master.n_rows * sizeof(float))};
    bool ok = (rows.values && rows.scales) || gec_fail(err, "out of memory");
    if (ok)
        device->optional.unpack_int8(device, param->master, &rows);
    ok = ok && put_floats(writer, scales_folder(rows.is_unrotated), param, rows.scales, 1, err) &&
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

static bool is_unrotated(const GecStore *store, const GecParam *param)
{
    return gec_store_has(store, entry_name(scales_folder(true), param).text);
}

static EntryName scales_name(const GecStore *store, const GecParam *param)
{
    return entry_name(scales_folder(is_unrotated(store, param)), param);
}

static bool is_stored_as_int8(const GecStore *store, const GecParam *param)
{
    return gec_store_has(store, scales_name(store, param).text);
}

bool gec_param_stored_shape(const GecStore *store, const GecParam *param, size_t *n_rows, size_t *n_cols,
                            GecError *err)
{
    bool is_int8 = is_stored_as_int8(store, param);
    if (!gec_store_matrix_shape(store,
                                (is_int8 ? scales_name(store, param) : entry_name("weights", param)).text,
                                n_rows, n_cols, err))
        return false;
    if (is_int8)
        *n_cols = param->master.n_cols;
    return true;
}

// A matrix that is read a few rows at a time, so that it needs no second copy.
typedef struct {
    const GecStore *store;
    GecDevice *device;
    const GecParam *param;
    const float *scales; // if it is stored as int8
    bool is_unrotated;
} Reading;

static bool write_as_floats(const Reading *reading, int first_row, int n_rows, const int8_t *rounded,
                            GecError *err)
{
    size_t n_cols = reading->param->master.n_cols;
    float *values = malloc(n_rows * n_cols * sizeof *values);
    if (!values)
        return gec_fail(err, "out of memory");
    for (int i = 0; i < n_rows; i++) {
        float *row = values + i * n_cols;
        for (int j = 0; j < (int)n_cols; j++)
            row[j] = reading->scales[first_row + i] * (float)*rounded++;
        if (!reading->is_unrotated)
            gec_rotate_blocks(row, (int)n_cols, row);
    }
    gec_param_write_rows(reading->device, reading->param, first_row, n_rows, values);
    free(values);
    return true;
}

static bool fail_as_no_int8(const Reading *reading, GecError *err)
{
    const GecParam *param = reading->param;
    return gec_fail(err, "%s: %s is not %d rows of %d numbers from -127 to 127",
                    gec_store_path(reading->store), param->name, param->master.n_rows, param->master.n_cols);
}

static bool take_rows(void *context, size_t offset, void *bytes, size_t size_bytes, GecError *err)
{
    const Reading *reading = context;
    GecMatrix master = reading->param->master;
    size_t row_bytes = master.n_cols * (reading->scales ? 1 : sizeof(float));
    GecPackInt8 pack = {
        .out = master, .first_row = (int)(offset / row_bytes), .n_rows = (int)(size_bytes / row_bytes)};
    if (reading->scales && memchr(bytes, INT8_MIN, size_bytes))
        return fail_as_no_int8(reading, err);
    if (reading->scales)
        pack.quantised =
            (GecInt8Rows){bytes, (float *)reading->scales + pack.first_row, reading->is_unrotated};
    else
        pack.in = gec_matrix(bytes, pack.n_rows, master.n_cols, GEC_F32);

    if (master.dtype == GEC_PREPACKED_INT8)
        reading->device->optional.pack_int8(reading->device, &pack);
    else if (reading->scales)
        return write_as_floats(reading, pack.first_row, pack.n_rows, bytes, err);
    else
        gec_param_write_rows(reading->device, reading->param, pack.first_row, pack.n_rows, bytes);
    return true;
}

static bool get_rows(Reading *reading, GecError *err)
{
    enum { SLICE_BYTES = 1 << 19 };
    size_t unit_bytes =
        (size_t)GEC_PACKED_ROW_UNIT * reading->param->master.n_cols * (reading->scales ? 1 : sizeof(float));
    return gec_store_visit(reading->store, entry_name("weights", reading->param).text,
                           GEC_MAX(SLICE_BYTES / unit_bytes, 1) * unit_bytes, take_rows, reading, err);
}

static bool get_f32(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err)
{
    GecMatrix master = param->master;
    EntryName name = entry_name("weights", param);
    if (!device->is_gpu && !gec_is_prepacked(master) && master.data == param->value.data)
        return gec_store_get_matrix(store, name.text, master.data, master.n_rows, master.n_cols, err);
    return gec_store_check_shape(store, name.text, master.n_rows, master.n_cols, err) &&
           get_rows(&(Reading){store, device, param, .scales = NULL}, err);
}

static bool get_int8(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err)
{
    size_t n_rows = param->master.n_rows;
    float *scales = malloc(n_rows * sizeof *scales);
    Reading reading = {store, device, param, scales, is_unrotated(store, param)};
    bool ok = (scales || gec_fail(err, "out of memory")) &&
              gec_store_get_matrix(store, scales_name(store, param).text, scales, n_rows, 1, err) &&
              (gec_store_count_bytes(store, entry_name("weights", param).text) == gec_param_count(param) ||
               fail_as_no_int8(&reading, err)) &&
              get_rows(&reading, err);
    free(scales);
    return ok;
}

bool gec_param_get(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err)
{
    return (is_stored_as_int8(store, param) ? get_int8 : get_f32)(store, device, param, err);
}

bool gec_weights_get(const GecStore *store, GecWeights *weights, const GecParam *end, bool as_int8,
                     GecError *err)
{

    for (const GecParam *param = gec_weights_first(weights); param; param = param->next)
        as_int8 |= is_stored_as_int8(store, param);
    if (!end && !gec_weights_expect(weights, as_int8, err))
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
