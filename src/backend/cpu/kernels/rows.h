// Ops that pass over rows once: copies, embeddings, activations and column sums.
#pragma once

#include "backend/cpu/kernels/vector.h"

// Column sums are made part by part, in the device's `sums`, and then added in order.
static int count_summing_parts(int n_rows, int n_sums)
{
    enum { ROWS_A_PART = 64 };
    int n_parts = GEC_MIN(gec_cpu_count_parts(n_rows, n_sums), divide_up(n_rows, ROWS_A_PART));
    return GEC_MIN(n_parts, GEC_CPU_SUMS_FLOATS / round_up(GEC_MAX(n_sums, 1), LANES));
}

static float *start_sums(GecWorkPart part, int n_sums)
{
    float *sums = part.cpu->sums + (size_t)part.index * round_up(n_sums, LANES);
    return memset(sums, 0, n_sums * sizeof *sums);
}

static GecMatrix sums_of_parts(GecDevice *device, int n_parts, int n_sums)
{
    return (GecMatrix){((GecCpu *)device)->sums, n_parts, n_sums, round_up(n_sums, LANES), GEC_F32};
}

static void add_rows(GecMatrix x, float *sums)
{
    for (int i = 0; i < x.n_rows; i++)
        for (int j = 0; j < x.n_cols; j += LANES)
            add_to(sums + j, load(row_of(x, i) + j, x.n_cols - j), x.n_cols - j);
}

static void sum_columns_part(const void *job, GecWorkPart part)
{
    const GecMatrix *x = job;
    add_rows(gec_matrix_rows(*x, part.first, part.end - part.first), start_sums(part, x->n_cols));
}

static void add_column_sums(GecDevice *device, const GecColumnSums *op)
{
    GecMatrix x = op->x, sums = op->sums;
    int n_parts = count_summing_parts(x.n_rows, x.n_cols);
    gec_cpu_run_parts(device, sum_columns_part, &x, x.n_rows, n_parts);
    add_rows(n_parts ? sums_of_parts(device, n_parts, x.n_cols) : x, sums.data);
}

static void copy_rows_part(const void *job, GecWorkPart part)
{
    const GecCopyRows op = *(const GecCopyRows *)job;
    Dropper dropper = make_dropper(op.dropout, op.weight != 0 ? op.weight : 1);
    int width = op.out.n_cols;
    for (int i = part.first; i < part.end; i++) {
        const float *in = row_of(op.in, op.in_rows ? op.in_rows[i] : i);
        float *out = row_of(op.out, op.out_rows ? op.out_rows[i] : i);
        for (int j = 0; j < width; j += LANES) {
            Vec x = load(in + j, width - j) * drop_factors(dropper, i, width, j);
            store(out + j, op.accumulate ? load(out + j, width - j) + x : x, width - j);
        }
    }
}

static void copy_rows(GecDevice *device, const GecCopyRows *op)
{
    if (op->in.dtype == GEC_F32 && op->out.dtype == GEC_F32)
        gec_cpu_run(device, copy_rows_part, op, op->n_rows, op->out.n_cols);
    else
        gec_reference_ops.copy_rows(device, op);
}

static void embed_part(const void *job, GecWorkPart part)
{
    const GecEmbed op = *(const GecEmbed *)job;
    Dropper dropper = make_dropper(op.dropout, 1);
    int width = op.out.n_cols;
    for (int i = part.first; i < part.end; i++) {
        const float *piece = part.scratch;
        if (gec_is_prepacked(op.pieces))
            gec_cpu_read_packed_row((GecDevice *)&part.cpu->device, op.pieces, op.ids[i], part.scratch);
        else
            piece = row_of(op.pieces, op.ids[i]);
        for (int j = 0; j < width; j += LANES) {
            Vec sum = op.scale * load(piece + j, width - j);
            if (op.position_table.data)
                sum += load(row_of(op.position_table, op.positions[i]) + j, width - j);
            if (op.shift.data)
                sum += load(row_of(op.shift, 0) + j, width - j);
            store(row_of(op.out, i) + j, sum * drop_factors(dropper, i, width, j), width - j);
        }
    }
}

static void embed(GecDevice *device, const GecEmbed *op)
{
    gec_cpu_run(device, embed_part, op, op->out.n_rows, op->out.n_cols);
}

enum { BAND_COLS = 128 };

// Ids repeat, so threads share out bands of columns, not rows.
static void embed_backward_part(const void *job, GecWorkPart part)
{
    const GecEmbed op = *(const GecEmbed *)job;
    Dropper dropper = make_dropper(op.dropout, 1);
    int width = op.out.n_cols, end = GEC_MIN(part.end * BAND_COLS, width);
    for (int i = 0; i < op.out.n_rows; i++)
        for (int j = part.first * BAND_COLS; j < end; j += LANES) {
            Vec gradient = load(row_of(op.out, i) + j, width - j) * drop_factors(dropper, i, width, j);
            if (op.pieces.data)
                add_to(row_of(op.pieces, op.ids[i]) + j, op.scale * gradient, width - j);
            if (op.position_table.data)
                add_to(row_of(op.position_table, op.positions[i]) + j, gradient, width - j);
            if (op.shift.data)
                add_to(row_of(op.shift, 0) + j, gradient, width - j);
        }
}

static void embed_backward(GecDevice *device, const GecEmbed *op)
{
    gec_cpu_run(device, embed_backward_part, op, divide_up(op->out.n_cols, BAND_COLS),
                (size_t)op->out.n_rows * BAND_COLS);
}

// The normal distribution's function, by Abramowitz and Stegun's 26.2.17 (within 7.5e-8), and its density.
INLINE Vec normal_cdf(Vec x, Vec *density)
{
    static const float series[] = {1.330274429f, -1.821255978f, 1.781477937f, -0.356563782f, 0.319381530f, 0};
    *density = 0.3989422804f * exponential(-0.5f * x * x);
    Vec t = 1 / multiply_add(larger(x, -x), splat(0.2316419f), splat(1));
    Vec tail = *density * polynomial(t, series, GEC_COUNT(series));
    return choose(x < 0, tail, 1 - tail);
}

static void gelu_part(const void *job, GecWorkPart part)
{
    const GecGelu op = *(const GecGelu *)job;
    int width = op.x.n_cols;
    for (int i = part.first; i < part.end; i++)
        for (int j = 0; j < width; j += LANES) {
            Vec x = load(row_of(op.x, i) + j, width - j), density;
            store(row_of(op.out, i) + j, x * normal_cdf(x, &density), width - j);
        }
}

static void gelu(GecDevice *device, const GecGelu *op)
{
    gec_cpu_run(device, gelu_part, op, op->x.n_rows, 2 * (size_t)op->x.n_cols);
}

INLINE Vec gelu_slope(Vec x)
{
    Vec density, cdf = normal_cdf(x, &density);
    return multiply_add(x, density, cdf);
}

static void activate_backward_part(const void *job, GecWorkPart part)
{
    const GecActivateBackward op = *(const GecActivateBackward *)job;
    int width = op.x.n_cols;
    for (int i = part.first; i < part.end; i++)
        for (int j = 0; j < width; j += LANES) {
            float *gradient = row_of(op.gradient, i) + j;
            Vec x = load(row_of(op.x, i) + j, width - j);
            Vec slope = op.activation == GEC_RELU ? only_where(x > 0, splat(1)) : gelu_slope(x);
            store(gradient, load(gradient, width - j) * slope, width - j);
        }
}

static void activate_backward(GecDevice *device, const GecActivateBackward *op)
{
    gec_cpu_run(device, activate_backward_part, op, op->x.n_rows, op->x.n_cols);
    if (op->sums.data)
        add_column_sums(device, &(GecColumnSums){op->gradient, op->sums});
}

// GELU's tanh form has a logistic function of a cubic in place of the normal distribution's function.
static const float GELU_SLOPE = 1.5957691216f, GELU_CUBE = 0.044715f;

INLINE Vec tanh_cdf(Vec x)
{
    Vec cubic = GELU_SLOPE * multiply_add(GELU_CUBE * x * x, x, x);
    return 1 / (1 + exponential(-larger(cubic, splat(-80))));
}

static void gated_gelu_part(const void *job, GecWorkPart part)
{
    const GecGatedGelu op = *(const GecGatedGelu *)job;
    int width = op.out.n_cols;
    for (int i = part.first; i < part.end; i++)
        for (int j = 0; j < width; j += LANES) {
            Vec gate = load(row_of(op.x, i) + j, width - j),
                linear = load(row_of(op.x, i) + width + j, width - j);
            store(row_of(op.out, i) + j, gate * tanh_cdf(gate) * linear, width - j);
        }
}

static void gated_gelu(GecDevice *device, const GecGatedGelu *op)
{
    gec_cpu_run(device, gated_gelu_part, op, op->x.n_rows, op->x.n_cols);
}

static void gated_gelu_backward_part(const void *job, GecWorkPart part)
{
    const GecGatedGelu op = *(const GecGatedGelu *)job;
    int width = op.out.n_cols;
    for (int i = part.first; i < part.end; i++)
        for (int j = 0; j < width; j += LANES) {
            float *x = row_of(op.x, i) + j;
            Vec gate = load(x, width - j), d_out = load(row_of(op.out, i) + j, width - j),
                cdf = tanh_cdf(gate);
            Vec density = cdf * (1 - cdf) * GELU_SLOPE * (1 + 3 * GELU_CUBE * gate * gate);
            store(x, d_out * load(x + width, width - j) * multiply_add(gate, density, cdf), width - j);
            store(x + width, d_out * gate * cdf, width - j);
        }
}

static void gated_gelu_backward(GecDevice *device, const GecGatedGelu *op)
{
    gec_cpu_run(device, gated_gelu_backward_part, op, op->x.n_rows, op->x.n_cols);
}
