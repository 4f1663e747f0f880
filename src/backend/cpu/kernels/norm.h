// Dropout, the residual sum and layer norm, while a row is in the L1 cache.
#pragma once

#include "backend/cpu/kernels/rows.h"

static void add_norm_part(const void *job, GecWorkPart part)
{
    const GecAddNorm op = *(const GecAddNorm *)job;
    const Dropper droppers[] = {make_dropper(op.branches[0].dropout, op.branches[0].weight),
                                make_dropper(op.branches[1].dropout, op.branches[1].weight)};
    int width = op.out.n_cols;
    for (int i = part.first; i < part.end; i++) {
        float *out = row_of(op.out, i); // holds the sum at first
        Vec total = {0}, squares = {0};
        for (int j = 0; j < width; j += LANES) {
            Vec sum = load(row_of(op.residual, i) + j, width - j);
            UNROLLED
            for (int b = 0; b < 2; b++) {
                if (op.branches[b].x.data)
                    sum = multiply_add(load(row_of(op.branches[b].x, i) + j, width - j),
                                       drop_factors(droppers[b], i, width, j), sum);
            }
            store(out + j, sum, width - j);
            total += sum;
        }
        float mean = op.bias.data ? sum_lanes(total) / width : 0;
        for (int j = 0; j < width; j += LANES) {
            Vec centred = fill_past(load(out + j, width - j) - mean, width - j, 0);
            squares = multiply_add(centred, centred, squares);
        }
        float inverse_deviation = 1 / sqrtf(sum_lanes(squares) / width + op.epsilon);
        for (int j = 0; j < width; j += LANES) {
            Vec normalised = (load(out + j, width - j) - mean) * inverse_deviation;
            Vec gain = load(row_of(op.gain, 0) + j, width - j),
                bias = op.bias.data ? load(row_of(op.bias, 0) + j, width - j) : splat(0);
            if (op.normalised.data)
                store(row_of(op.normalised, i) + j, normalised, width - j);
            store(out + j, multiply_add(normalised, gain, bias), width - j);
        }
        if (op.inverse_deviation)
            op.inverse_deviation[i] = inverse_deviation;
    }
}

static void add_norm(GecDevice *device, const GecAddNorm *op)
{
    gec_cpu_run(device, add_norm_part, op, op->out.n_rows, 2 * (size_t)op->out.n_cols);
}

static void add_norm_backward_part(const void *job, GecWorkPart part)
{
    const GecAddNormBackward op = *(const GecAddNormBackward *)job;
    const Dropper droppers[] = {make_dropper(op.d_branches[0].dropout, op.d_branches[0].weight),
                                make_dropper(op.d_branches[1].dropout, op.d_branches[1].weight)};
    int width = op.d_out.n_cols;
    float *d_gain = start_sums(part, 2 * width), *d_bias = d_gain + width;
    const float *gain = op.gain.data;
    for (int i = part.first; i < part.end; i++) {
        const float *d_out = row_of(op.d_out, i), *normalised = row_of(op.normalised, i);
        Vec total = {0}, total_along_x = {0};
        for (int j = 0; j < width; j += LANES) {
            Vec d = load(d_out + j, width - j), x = load(normalised + j, width - j);
            Vec d_normalised = d * load(gain + j, width - j);
            total += d_normalised;
            total_along_x = multiply_add(d_normalised, x, total_along_x);
            add_to(d_gain + j, d * x, width - j);
            add_to(d_bias + j, d, width - j);
        }
        float mean = op.d_bias.data ? sum_lanes(total) / width : 0,
              mean_along_x = sum_lanes(total_along_x) / width;
        float inverse_deviation = op.inverse_deviation[i], *d_residual = row_of(op.d_residual, i);
        for (int j = 0; j < width; j += LANES) {
            Vec d_normalised = load(d_out + j, width - j) * load(gain + j, width - j);
            Vec d_sum =
                (d_normalised - mean - load(normalised + j, width - j) * mean_along_x) * inverse_deviation;
            store(d_residual + j, op.accumulate ? load(d_residual + j, width - j) + d_sum : d_sum, width - j);
            UNROLLED
            for (int b = 0; b < 2; b++) {
                if (op.d_branches[b].x.data)
                    store(row_of(op.d_branches[b].x, i) + j, d_sum * drop_factors(droppers[b], i, width, j),
                          width - j);
            }
        }
    }
}

static void add_norm_backward(GecDevice *device, const GecAddNormBackward *op)
{
    int width = op->d_out.n_cols, n_parts = count_summing_parts(op->d_out.n_rows, 2 * width);
    if (!n_parts) { // no rows, or too wide for the sums
        gec_reference_ops.add_norm_backward(device, op);
        return;
    }
    gec_cpu_run_parts(device, add_norm_backward_part, op, op->d_out.n_rows, n_parts);
    GecMatrix sums = sums_of_parts(device, n_parts, 2 * width);
    add_rows(gec_matrix_cols(sums, 0, width), op->d_gain.data);
    if (op->d_bias.data)
        add_rows(gec_matrix_cols(sums, width, width), op->d_bias.data);
    for (int b = 0; b < 2; b++)
        if (op->branch_sums[b].data)
            add_column_sums(device, &(GecColumnSums){op->d_branches[b].x, op->branch_sums[b]});
}
