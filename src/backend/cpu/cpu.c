#include "backend/cpu/cpu.h"

#include <cblas.h>
#include <stdio.h>

#include "backend/reference/internal.h"
#include "backend/reference/reference.h"

GecCpuLevel gec_cpu_best_level(void)
{
    return GEC_CPU_PORTABLE;
}

static void matmul(GecDevice *device, const GecMatmul *op)
{
    int depth = op->transpose_a ? op->a.n_rows : op->a.n_cols;
    if (!depth || !op->out.n_rows || !op->out.n_cols) {
        gec_reference_matmul(device, op);
        return;
    }
    cblas_sgemm(CblasRowMajor, op->transpose_a ? CblasTrans : CblasNoTrans,
                op->transpose_b ? CblasTrans : CblasNoTrans, op->out.n_rows, op->out.n_cols, depth, 1,
                op->a.data, op->a.row_stride, op->b.data, op->b.row_stride, op->accumulate, op->out.data,
                op->out.row_stride);
    for (int i = 0; i < op->out.n_rows && (op->bias.data || op->relu); i++)
        for (int j = 0; j < op->out.n_cols; j++) {
            float sum = gec_get(op->out, i, j) + (op->bias.data ? gec_get(op->bias, 0, j) : 0);
            gec_put(op->out, i, j, op->relu && sum < 0 ? 0 : sum);
        }
}

GecDevice *gec_cpu_open(GecCpuLevel level, int n_threads, GecError *err)
{
    (void)level;
    if (n_threads)
        openblas_set_num_threads(n_threads);
    GecDevice *device = gec_reference_open(err);
    if (device) {
        device->ops.matmul = matmul;
        snprintf(device->description, sizeof device->description, "cpu");
    }
    return device;
}

GecCpuDescription gec_cpu_describe(void)
{
    GecCpuDescription description;
    snprintf(description.processor, sizeof description.processor, "%d cores", openblas_get_num_procs());
    snprintf(description.blas, sizeof description.blas, "%s", openblas_get_config());
    return description;
}
