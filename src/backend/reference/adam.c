#include "backend/reference/internal.h"

void gec_reference_adam(GecDevice *device, const GecAdam *op)
{
    (void)device;
    double squares = 0;
    for (size_t i = 0; i < op->count; i++)
        squares += (double)op->gradients[i] * op->gradients[i];
    float scale = op->step->gradient_scale;
    float norm = sqrt(squares) * scale;
    if (op->clip_norm != 0)
        scale *= fminf(1, op->clip_norm / (norm + 1e-6f));
    op->outcome->gradient_norm = norm;
    op->outcome->n_refused += !isfinite(norm);

    for (size_t i = 0; i < op->count; i++) {
        if (isfinite(norm)) {
            float g = op->gradients[i] * scale;
            op->m[i] = op->beta1 * op->m[i] + (1 - op->beta1) * g;
            op->v[i] = op->beta2 * op->v[i] + (1 - op->beta2) * g * g;
            op->weights[i] -= op->step->decay * op->weights[i] +
                              op->step->step_size * op->m[i] / (sqrtf(op->v[i]) + op->epsilon);
        }
        if (op->compute_copy)
            ((uint16_t *)op->compute_copy)[i] = gec_bf16_from_float(op->weights[i]);
        op->gradients[i] = 0;
    }
}
