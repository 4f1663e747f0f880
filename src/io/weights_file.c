#include "io/weights_file.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char text[128];
} EntryName;

static EntryName entry_name(const GecParam *param)
{
    EntryName name;
    snprintf(name.text, sizeof name.text, "weights/%s", param->name);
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

static bool check_finite(const GecParam *param, const float *values, GecError *err)
{
    for (size_t i = 0, count = gec_param_count(param); i < count; i++)
        if (!isfinite(values[i]))
            return gec_fail(err, "%s holds values that are not finite", param->name);
    return true;
}

bool gec_weights_put(GecStoreWriter *writer, const GecWeights *weights, GecError *err)
{
    bool ok = true;
    for (const GecParam *param = gec_weights_first(weights); ok && param; param = param->next) {
        float *values = new_values(param, err);
        ok = values && read_values(gec_weights_device(weights), param, values, err) &&
             check_finite(param, values, err) &&
             gec_store_put_matrix(writer, entry_name(param).text, values, param->master.n_rows,
                                  param->master.n_cols, err);
        free(values);
    }
    return ok;
}

bool gec_param_is_stored(const GecStore *store, const GecParam *param)
{
    return gec_store_has(store, entry_name(param).text);
}

bool gec_param_get(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err)
{
    float *values = new_values(param, err);
    bool ok = values && gec_store_get_matrix(store, entry_name(param).text, values, param->master.n_rows,
                                             param->master.n_cols, err);
    if (ok)
        gec_param_write_rows(device, param, 0, param->master.n_rows, values);
    free(values);
    return ok;
}

bool gec_weights_get(const GecStore *store, GecWeights *weights, const GecParam *end, GecError *err)
{
    for (const GecParam *param = gec_weights_first(weights); param != end; param = param->next)
        if (!gec_param_get(store, gec_weights_device(weights), param, err))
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
