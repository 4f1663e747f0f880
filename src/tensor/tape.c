#include "tensor/tape.h"

#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "tensor/pool.h"

typedef struct Node {
    GecTensor tensor; // first, so that a tensor leads to its node
    struct Node *previous;
    size_t number;
    GecBackward *backward;
    const void *context;
    const float *gradients_end; // the tape's, when it was made
} Node;

struct GecTape {
    GecDevice *device;
    GecArena *arena;
    GecPool *pool;
    GecPass pass;
    const uint64_t *device_key;
    uint32_t n_sites;
    Node *last;
    const float *gradients_end; // of the weights' gradients that the steps so far add to
    bool has_failed;
    GecError failure;
};

GecTape *gec_tape_new(GecDevice *device, GecError *err)
{
    GecTape *tape = calloc(1, sizeof *tape);
    if (!tape) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    tape->device = device;
    if ((tape->arena = gec_arena_new(err)) && (tape->pool = gec_pool_new(device, err)))
        return tape;
    gec_tape_free(tape);
    return NULL;
}

void gec_tape_free(GecTape *tape)
{
    if (!tape)
        return;
    gec_pool_free(tape->pool);
    gec_arena_free(tape->arena);
    free(tape);
}

void gec_tape_begin(GecTape *tape, GecPass pass)
{
    gec_arena_reset(tape->arena);
    gec_pool_reset(tape->pool);
    tape->pass = pass;
    tape->n_sites = 0;
    tape->last = NULL;
    tape->gradients_end = NULL;
    tape->has_failed = false;
    tape->device_key = pass.is_training ? gec_tape_upload(tape, &pass.key, 1, sizeof pass.key) : NULL;
}

bool gec_tape_check(const GecTape *tape, GecError *err)
{
    if (tape->has_failed)
        *err = tape->failure;
    return !tape->has_failed;
}

GecPass gec_tape_pass(const GecTape *tape)
{
    return tape->pass;
}

GecDevice *gec_tape_device(const GecTape *tape)
{
    return tape->device;
}

void *gec_tape_scratch(GecTape *tape, size_t count, size_t item_bytes)
{
    void *memory = tape->has_failed ? NULL : gec_arena_alloc(tape->arena, count, item_bytes, &tape->failure);
    tape->has_failed = !memory;
    return memory;
}

GecArena *gec_tape_arena(GecTape *tape)
{
    return tape->arena;
}

void gec_tape_fail(GecTape *tape, const GecError *problem)
{
    if (!tape->has_failed)
        tape->failure = *problem;
    tape->has_failed = true;
}

static void *take(GecTape *tape, size_t size_bytes)
{
    void *memory = tape->has_failed ? NULL : gec_pool_take(tape->pool, size_bytes, &tape->failure);
    tape->has_failed = !memory;
    return memory;
}

const void *gec_tape_upload(GecTape *tape, const void *host, size_t count, size_t item_bytes)
{
    void *memory = take(tape, count * item_bytes);
    if (memory)
        GEC_RUN(tape, upload, memory, host, count * item_bytes);
    return memory;
}

GecDropout gec_tape_dropout(GecTape *tape, float rate)
{
    if (!tape->pass.is_training || rate == 0)
        return (GecDropout){0};
    return (GecDropout){.rate = rate, .site = tape->n_sites++, .step_key = tape->device_key};
}

float gec_tape_uniform(GecTape *tape)
{
    return gec_random_uniform(gec_random_key(tape->pass.key, tape->n_sites++), 0);
}

static GecTensor *add_node(GecTape *tape, GecMatrix shape, bool needs_gradient)
{
    Node *node = gec_tape_scratch(tape, 1, sizeof *node);
    if (!node || !(shape.data = take(tape, gec_matrix_bytes(shape))))
        return NULL;
    node->tensor = (GecTensor){.value = shape, .needs_gradient = needs_gradient && tape->pass.records};
    node->number = gec_tape_mark(tape);
    node->gradients_end = tape->gradients_end;
    node->previous = tape->last;
    tape->last = node;
    return &node->tensor;
}

GecTensor *gec_tensor_new(GecTape *tape, int n_rows, int n_cols, bool needs_gradient)
{
    return add_node(tape, gec_matrix_for(tape->device, n_rows, n_cols, tape->device->compute_type),
                    needs_gradient);
}

GecTensor *gec_tensor_new_f32(GecTape *tape, int n_rows, int n_cols)
{
    return add_node(tape, gec_matrix(NULL, n_rows, n_cols, GEC_F32), false);
}

const float *gec_tensor_download(GecTape *tape, const GecTensor *tensor)
{
    GecTensor *wide = tensor ? gec_tensor_new_f32(tape, tensor->value.n_rows, tensor->value.n_cols) : NULL;
    float *values = wide ? gec_tape_scratch(tape, 1, gec_matrix_bytes(wide->value)) : NULL;
    if (values) {
        GEC_RUN(tape, copy_rows,
                &(GecCopyRows){.in = tensor->value, .out = wide->value, .n_rows = wide->value.n_rows});
        GEC_RUN(tape, download, values, wide->value.data, gec_matrix_bytes(wide->value));
    }
    return values;
}

void gec_tape_record(GecTape *tape, GecTensor *out, GecBackward *backward, const void *context,
                     size_t context_bytes)
{
    void *copy = out->needs_gradient ? gec_tape_scratch(tape, 1, context_bytes) : NULL;
    if (copy) {
        Node *node = (Node *)out;
        node->backward = backward;
        node->context = memcpy(copy, context, context_bytes);
    }
}

void gec_tape_will_add_to(GecTape *tape, GecMatrix gradient)
{
    const float *end = gec_matrix_rows(gradient, gradient.n_rows, 0).data;
    if ((uintptr_t)end > (uintptr_t)tape->gradients_end)
        tape->gradients_end = end;
}

GecMatrix gec_tensor_gradient(GecTape *tape, GecTensor *tensor, bool *accumulate)
{
    *accumulate = tensor->gradient.data;
    if (tensor->needs_gradient && !tensor->gradient.data) {
        tensor->gradient = tensor->value;
        tensor->gradient.data = take(tape, gec_matrix_bytes(tensor->value));
    }
    return tensor->gradient;
}

static void release(GecTape *tape, GecMatrix *matrix)
{
    if (matrix->data)
        gec_pool_give(tape->pool, matrix->data, gec_matrix_bytes(*matrix));
    matrix->data = NULL;
}

size_t gec_tape_mark(const GecTape *tape)
{
    return tape->last ? tape->last->number + 1 : 0;
}

GecTensor *gec_tape_free_since(GecTape *tape, size_t mark, GecTensor *result)
{
    for (Node *node = tape->last; node && node->number >= mark; node = node->previous)
        if (&node->tensor != result && !node->tensor.is_saved)
            release(tape, &node->tensor.value);
    return result;
}

bool gec_tape_backward(GecTape *tape, GecError *err)
{
    for (Node *node = tape->last; node && !tape->has_failed; node = node->previous) {
        if (node->backward && node->tensor.gradient.data)
            node->backward(tape, &node->tensor, node->context);
        release(tape, &node->tensor.value);
        release(tape, &node->tensor.gradient);
        if (tape->pass.on_final)
            tape->pass.on_final(tape->pass.listener, node->previous ? node->previous->gradients_end : NULL);
    }
    return gec_tape_check(tape, err);
}
