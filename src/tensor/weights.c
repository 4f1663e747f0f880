#include "tensor/weights.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "tensor/pool.h"

struct GecWeights {
    GecDevice *device;
    GecArena *arena;
    GecParam *first, *last;
    size_t block_count; // padding included
    bool is_incomplete;
    float *master, *gradients;
    char *compute_copy;
    GecDtype dtype; // of packable masters; in int8 the block is smaller, and offsets do not apply
};

GecWeights *gec_weights_new(GecDevice *device, GecError *err)
{
    GecArena *arena = gec_arena_new(err);
    GecWeights *weights = arena ? GEC_NEW(arena, GecWeights, 1, err) : NULL;
    if (weights)
        *weights = (GecWeights){.device = device, .arena = arena};
    else
        gec_arena_free(arena);
    return weights;
}

void gec_weights_free(GecWeights *weights)
{
    if (!weights)
        return;
    GecDevice *device = weights->device;
    device->ops.release(device, weights->master);
    device->ops.release(device, weights->gradients);
    device->ops.release(device, weights->compute_copy);
    gec_arena_free(weights->arena);
}

size_t gec_param_count(const GecParam *param)
{
    return (size_t)param->master.n_rows * param->master.n_cols;
}

GecParam *gec_weights_declare(GecWeights *weights, const char *scope, const char *name, int n_rows,
                              int n_cols, GecInit init)
{
    GecError unused;
    GecParam *param = GEC_NEW(weights->arena, GecParam, 1, &unused);
    if (!param || !(param->name = gec_arena_printf(weights->arena, &unused, "%s.%s", scope, name))) {
        weights->is_incomplete = true;
        return NULL;
    }
    param->init = init;
    param->offset = weights->block_count;
    param->master = param->gradient = gec_matrix(NULL, n_rows, n_cols, GEC_F32);
    param->value = gec_matrix(NULL, n_rows, n_cols, weights->device->compute_type);
    weights->block_count +=
        (gec_param_count(param) + GEC_WEIGHTS_ALIGNMENT - 1) / GEC_WEIGHTS_ALIGNMENT * GEC_WEIGHTS_ALIGNMENT;
    *(weights->last ? &weights->last->next : &weights->first) = param;
    return weights->last = param;
}

bool gec_weights_allocate(GecWeights *weights, GecError *err)
{
    if (weights->is_incomplete)
        return gec_fail(err, "out of memory");
    GecDevice *device = weights->device;
    size_t value_bytes = gec_dtype_bytes(device->compute_type);
    if (!(weights->master = gec_device_zeros(device, weights->block_count * sizeof(float), err)))
        return false;
    if (device->compute_type != GEC_F32 &&
        !(weights->compute_copy = gec_device_zeros(device, weights->block_count * value_bytes, err)))
        return false;
    char *values = weights->compute_copy ? weights->compute_copy : (char *)weights->master;
    for (GecParam *param = weights->first; param; param = param->next) {
        param->master.data = weights->master + param->offset;
        param->value.data = values + param->offset * value_bytes;
    }
    return true;
}

GecDevice *gec_weights_device(const GecWeights *weights)
{
    return weights->device;
}

GecParam *gec_weights_first(const GecWeights *weights)
{
    return weights->first;
}

GecParam *gec_weights_find(const GecWeights *weights, const char *name)
{
    GecParam *param = weights->first;
    while (param && strcmp(param->name, name) != 0)
        param = param->next;
    return param;
}

size_t gec_weights_count(const GecWeights *weights)
{
    size_t count = 0;
    for (const GecParam *param = weights->first; param; param = param->next)
        count += gec_param_count(param);
    return count;
}

void gec_param_write_rows(GecDevice *device, const GecParam *param, int first_row, int n_rows,
                          const float *values)
{
    if (gec_is_prepacked(param->master)) {
        for (int i = 0; i < n_rows; i++)
            device->optional.write_packed_row(device, param->master, first_row + i,
                                              values + (size_t)i * param->master.n_cols);
        return;
    }
    GecMatrix master = gec_matrix_rows(param->master, first_row, n_rows);
    GecMatrix value = gec_matrix_rows(param->value, first_row, n_rows);
    device->ops.upload(device, master.data, values, (size_t)n_rows * master.n_cols * sizeof(float));
    if (value.data != master.data)
        device->ops.copy_rows(device, &(GecCopyRows){.in = master, .out = value, .n_rows = n_rows});
}

void gec_param_read(GecDevice *device, const GecParam *param, float *values)
{
    if (!gec_is_prepacked(param->master)) {
        device->ops.download(device, values, param->master.data, gec_param_count(param) * sizeof(float));
        return;
    }
    for (int i = 0; i < param->master.n_rows; i++)
        device->optional.read_packed_row(device, param->master, i, values + (size_t)i * param->master.n_cols);
}

static float draw(GecInit init, GecRandom *random)
{
    switch (init.kind) {
    case GEC_INIT_UNIFORM:
        return init.scale * (float)(2 * gec_draw_uniform(random) - 1);
    case GEC_INIT_NORMAL:
        return init.scale * (float)gec_draw_normal(random);
    default:
        return init.scale;
    }
}

bool gec_weights_randomise(GecWeights *weights, const GecParam *first, uint64_t key, GecError *err)
{
    for (const GecParam *param = first; param; param = param->next) {
        size_t count = gec_param_count(param);
        float *values = malloc(count * sizeof *values);
        if (!values)
            return gec_fail(err, "out of memory");
        GecRandom random = {.key = gec_random_key(key, param->offset)};
        for (size_t i = 0; i < count; i++)
            values[i] = draw(param->init, &random);
        gec_param_write_rows(weights->device, param, 0, param->master.n_rows, values);
        free(values);
    }
    return true;
}

static bool can_pack(const GecParam *param)
{
    return param->is_prepackable && param->master.n_cols <= GEC_MAX_PREPACKED_COLS;
}

static size_t stored_bytes(const GecParam *param, bool as_int8)
{
    size_t size_bytes = as_int8 && can_pack(param)
                            ? gec_packed_int8_bytes(param->master.n_rows, param->master.n_cols)
                            : gec_param_count(param) * sizeof(float);
    size_t unit = GEC_WEIGHTS_ALIGNMENT * sizeof(float);
    return (size_bytes + unit - 1) / unit * unit;
}

// Moves every parameter to a new block, plain or with int8 matrices, on a device that shares the host's
// memory.
static bool move_weights(GecWeights *weights, bool as_int8, bool keeps_values, GecError *err)
{
    GecDevice *device = weights->device;
    size_t total_bytes = 0;
    for (const GecParam *param = weights->first; param; param = param->next)
        total_bytes += stored_bytes(param, as_int8);
    char *block = gec_device_zeros(device, total_bytes, err), *place = block;
    if (!block)
        return false;
    for (GecParam *param = weights->first; param; param = param->next) {
        GecMatrix moved = gec_matrix(place, param->master.n_rows, param->master.n_cols,
                                     as_int8 && can_pack(param) ? GEC_PREPACKED_INT8 : GEC_F32);
        if (keeps_values && gec_is_prepacked(moved))
            device->optional.pack_int8(
                device, &(GecPackInt8){.in = param->master, .out = moved, .n_rows = moved.n_rows});
        else if (keeps_values)
            gec_param_read(device, param, moved.data);
        param->master = param->value = moved;
        place += stored_bytes(param, as_int8);
    }
    device->ops.release(device, weights->master);
    weights->master = (float *)block;
    weights->dtype = as_int8 ? GEC_PREPACKED_INT8 : GEC_F32;
    return true;
}

bool gec_weights_unpack(GecWeights *weights, GecError *err)
{
    return weights->dtype == GEC_F32 || move_weights(weights, false, true, err);
}

bool gec_weights_pack(GecWeights *weights, bool as_int8, GecError *err)
{
    GecDevice *device = weights->device;
    if (as_int8 && !device->optional.pack_int8)
        return gec_fail(err, "%s cannot run int8; use the CPU, or leave int8 out", device->description);
    if (weights->gradients)
        return gec_fail(err, "weights that are being trained cannot be packed");
    if (weights->dtype == GEC_PREPACKED_INT8)
        return true;
    if (as_int8)
        return gec_weights_unpack(weights, err) && move_weights(weights, true, true, err);
    if (!device->optional.pack_f32 || weights->dtype == GEC_PREPACKED_F32)
        return true;
    for (GecParam *param = weights->first; param; param = param->next)
        if (can_pack(param))
            param->master = param->value = device->optional.pack_f32(device, param->master);
    weights->dtype = GEC_PREPACKED_F32;
    return true;
}

bool gec_weights_expect(GecWeights *weights, bool int8, GecError *err)
{
    int8 = int8 && weights->device->optional.pack_int8 && !weights->gradients;
    return weights->dtype == (int8 ? GEC_PREPACKED_INT8 : GEC_F32) || move_weights(weights, int8, false, err);
}

bool gec_weights_train_from(GecWeights *weights, GecParam *first, GecTrainable *trainable, GecError *err)
{
    if (!gec_weights_unpack(weights, err))
        return false;
    size_t count = weights->block_count - first->offset;
    if (!(weights->gradients = gec_device_zeros(weights->device, count * sizeof(float), err)))
        return false;
    for (GecParam *param = first; param; param = param->next)
        param->gradient.data = weights->gradients + (param->offset - first->offset);
    *trainable = (GecTrainable){.weights = first->master.data,
                                .gradients = weights->gradients,
                                .compute_copy = weights->compute_copy ? first->value.data : NULL,
                                .count = count};
    return true;
}
