// Quantisation, and products with it.
#include "backend/reference/element.h"
#include "backend/reference/reference.h"
#include "backend/rotation.h"
#include "base/arena.h"

float gec_reference_quantise(const float *x, int count, int8_t *values)
{
    float largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmaxf(largest, fabsf(x[i]));
    float factor = largest > GEC_INT8_LEAST ? 127 / largest : 0;
    for (int i = 0; i < count; i++)
        values[i] = (int8_t)lrintf(x[i] * factor);
    return largest / 127;
}

void gec_reference_int8_matmul(const GecMatmul *op)
{
    int depth = op->a.n_cols;
    int8_t a[GEC_INT8_BLOCK], b[GEC_MAX_PREPACKED_COLS];
    float rotated[GEC_MAX_PREPACKED_COLS];
    for (int j = 0; j < op->out.n_cols; j++) {
        gec_rotate_blocks((float *)op->b.data + (size_t)j * op->b.row_stride, depth, rotated);
        float b_scale = gec_reference_quantise(rotated, depth, b);
        for (int i = 0; i < op->out.n_rows; i++) {
            const float *row = (float *)op->a.data + (size_t)i * op->a.row_stride;
            float total = 0;
            for (int first = 0; first < depth; first += GEC_INT8_BLOCK) {
                int count = GEC_MIN(GEC_INT8_BLOCK, depth - first), sum = 0;
                gec_rotate_blocks(row + first, count, rotated);
                float a_scale = gec_reference_quantise(rotated, count, a);
                for (int k = 0; k < count; k++)
                    sum += a[k] * b[first + k];
                total += (float)sum * a_scale;
            }
            total = total * b_scale + (op->bias.data ? gec_get(op->bias, 0, j) : 0);
            gec_put(op->out, i, j, op->relu && total < 0 ? 0 : total);
        }
    }
}
