// Adam with clipping: one pass for the gradient's norm, and one for the update.
#pragma once

#include "backend/cpu/kernels/vector.h"

enum { RUN_FLOATS = 1024 }; // short enough for f32 to sum its squares well

typedef struct {
    const GecAdam *op;
    double *squares; // by part
    float scale;     // of the gradients, clipping included
} AdamJob;

INLINE int run_length(const GecAdam *op, size_t first)
{
    return GEC_MIN(op->count - first, RUN_FLOATS);
}

static void sum_squares_part(const void *job, GecWorkPart part)
{
    const AdamJob *adam = job;
    double total = 0;
    for (size_t first = (size_t)part.first * RUN_FLOATS; first < (size_t)part.end * RUN_FLOATS;
         first += RUN_FLOATS) {
        Vec squares = {0};
        for (int j = 0, count = run_length(adam->op, first); j < count; j += LANES) {
            Vec g = load(adam->op->gradients + first + j, count - j);
            squares = multiply_add(g, g, squares);
        }
        total += sum_lanes(squares);
    }
    adam->squares[part.index] = total;
}

static void update_part(const void *job, GecWorkPart part)
{
    const AdamJob *adam = job;
    const GecAdam op = *adam->op;
    const GecAdamStep step = *op.step;
    float scale = adam->scale;
    for (size_t first = (size_t)part.first * RUN_FLOATS; first < (size_t)part.end * RUN_FLOATS;
         first += RUN_FLOATS)
        for (int j = 0, count = run_length(&op, first); j < count; j += LANES) {
            size_t at = first + j;
            Vec g = load(op.gradients + at, count - j) * scale, w = load(op.weights + at, count - j);
            Vec m = op.beta1 * load(op.m + at, count - j) + (1 - op.beta1) * g;
            Vec v = op.beta2 * load(op.v + at, count - j) + (1 - op.beta2) * g * g;
            w -= step.decay * w + step.step_size * m / (square_root(v) + op.epsilon);
            store(op.weights + at, w, count - j);
            store(op.m + at, m, count - j);
            store(op.v + at, v, count - j);
            store(op.gradients + at, (Vec){0}, count - j);
        }
}

static void adam(GecDevice *device, const GecAdam *op)
{
    double squares[GEC_CPU_MAX_PARTS] = {0}, total = 0;
    AdamJob job = {op, squares, op->step->gradient_scale};
    int n_runs = (op->count + RUN_FLOATS - 1) / RUN_FLOATS;
    gec_cpu_run(device, sum_squares_part, &job, n_runs, RUN_FLOATS);
    for (int i = 0; i < GEC_CPU_MAX_PARTS; i++)
        total += squares[i];
    float norm = sqrt(total) * job.scale;
    op->outcome->gradient_norm = norm;
    if (!isfinite(norm)) {
        op->outcome->n_refused++;
        device->ops.clear(device, op->gradients, op->count * sizeof *op->gradients);
        return;
    }
    if (op->clip_norm != 0)
        job.scale *= fminf(1, op->clip_norm / (norm + 1e-6f));
    gec_cpu_run(device, update_part, &job, n_runs, RUN_FLOATS);
}
