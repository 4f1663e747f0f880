// The products of a training step, at full size. The reference would take hours over them, so their operands
// are all ones, and each result is its depth.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "backend/check/check.h"
#include "backend/reference/element.h"
#include "base/arena.h"

enum { FEWEST_ROWS = 3900, MOST_ROWS = 4096, MOST_WIDTHS = 4 };

typedef struct {
    GecDevice *device;
    GecMatrix ones, out, wide; // each has room for any operand; `wide` is f32
    float *host;
    GecCheckResult result;
} Job;

static GecMatrix shaped(GecMatrix memory, int n_rows, int n_cols)
{
    return gec_matrix(memory.data, n_rows, n_cols, memory.dtype);
}

static void try_product(Job *job, GecMatmul op, const char *name)
{
    GecDevice *device = job->device;
    int depth = op.transpose_a ? op.a.n_rows : op.a.n_cols;
    long n_slow = device->n_slow_products;
    device->ops.clear(device, op.out.data, gec_matrix_bytes(op.out));
    device->ops.matmul(device, &op);
    GecMatrix wide = shaped(job->wide, op.out.n_rows, op.out.n_cols);
    device->ops.copy_rows(device, &(GecCopyRows){.in = op.out, .out = wide, .n_rows = wide.n_rows});
    device->ops.download(device, job->host, wide.data, gec_matrix_bytes(wide));

    float expected =
        op.out.dtype == GEC_F32 ? (float)depth : gec_bf16_to_float(gec_bf16_from_float((float)depth));
    size_t count = (size_t)wide.n_rows * wide.n_cols, at = 0;
    while (at < count && job->host[at] == expected)
        at++;
    GecCheckResult *result = &job->result;
    result->n_cases++;
    if (!result->passed || (at == count && device->n_slow_products == n_slow))
        return;
    result->passed = false;
    result->worst_error = at < count ? fabsf(job->host[at] / expected - 1) : 0;
    snprintf(result->detail, sizeof result->detail, "%s of %d x %d, %d deep, %s", name, wide.n_rows,
             wide.n_cols, depth, at < count ? "is wrong" : "took the slow kernel");
}

static void try_layer(Job *job, int n_rows, int n_in, int n_out)
{
    GecMatrix x = shaped(job->ones, n_rows, n_in), weight = shaped(job->ones, n_out, n_in),
              d_out = shaped(job->ones, n_rows, n_out);
    GecMatrix d_weight = gec_matrix(job->out.data, n_out, n_in, GEC_F32);
    try_product(job, (GecMatmul){d_out, x, .out = d_weight, .transpose_a = true, .accumulate = true},
                "a weight's gradient");
    if (n_rows != FEWEST_ROWS && n_rows != MOST_ROWS)
        return;
    try_product(job, (GecMatmul){x, weight, .out = shaped(job->out, n_rows, n_out), .transpose_b = true},
                "an output");
    try_product(job, (GecMatmul){d_out, weight, .out = shaped(job->out, n_rows, n_in)},
                "an input's gradient");
}

bool gec_check_full_products(GecDevice *device, int width, const GecCheck *check, GecError *err)
{
    int n_rows = GEC_MAX(MOST_ROWS, width), n_cols = MOST_WIDTHS * width;
    size_t count = (size_t)n_rows * n_cols;
    char *memory = device->ops.allocate(device, 3 * count * sizeof(float));
    Job job = {device, .host = malloc(count * sizeof(float)), {"full_products", .passed = true}};
    bool ok = (memory && job.host) || gec_fail(err, "out of memory while checking %s", device->description);
    if (ok) {
        job.ones = gec_matrix(memory, n_rows, n_cols, device->compute_type);
        job.out = gec_matrix(memory + count * sizeof(float), n_rows, n_cols, device->compute_type);
        job.wide = gec_matrix(memory + 2 * count * sizeof(float), n_rows, n_cols, GEC_F32);
        for (size_t i = 0; i < count; i++)
            job.host[i] = 1;
        device->ops.upload(device, job.wide.data, job.host, count * sizeof(float));
        device->ops.copy_rows(device, &(GecCopyRows){.in = job.wide, .out = job.ones, .n_rows = n_rows});
    }
    for (int n_tokens = FEWEST_ROWS; ok && n_tokens <= MOST_ROWS; n_tokens++) {
        try_layer(&job, n_tokens, width, width);
        try_layer(&job, n_tokens, width, 3 * width);
        try_layer(&job, n_tokens, width, MOST_WIDTHS * width);
        try_layer(&job, n_tokens, MOST_WIDTHS * width, width);
    }
    if ((ok = ok && device->ops.wait(device, err)))
        check->report(&job.result, check->context);
    device->ops.release(device, memory);
    free(job.host);
    return ok;
}
