#include "backend/cpu/library.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "backend/reference/reference.h"
#include "base/arena.h"

enum { BLOCK_ROWS = 512, BLOCK_COLS = 256, BF16_DEPTH = 2048 };
_Static_assert((BLOCK_ROWS + BLOCK_COLS) * BF16_DEPTH / 2 <= GEC_CPU_SCRATCH_FLOATS, "scratch is too small");

void gec_library_use_openmp(GecLibrary *library, void *handle)
{
    library->get_threads = (int (*)(void))dlsym(handle, "omp_get_max_threads");
    library->set_threads = (void (*)(int))dlsym(handle, "omp_set_num_threads");
    library->is_per_thread = true;
}

// Returns the number that it had.
static int use_threads(const GecLibrary *library, int n_threads)
{
    int before = library->get_threads();
    library->set_threads(n_threads);
    return before;
}

static void finish_block(GecMatrix out, const float *bias, bool relu)
{
    for (int i = 0; i < out.n_rows; i++) {
        float *row = (float *)out.data + (size_t)i * out.row_stride;
#pragma omp simd
        for (int j = 0; j < out.n_cols; j++) {
            float sum = row[j] + (bias ? bias[j] : 0);
            row[j] = relu && sum < 0 ? 0 : sum;
        }
    }
}

static void multiply_in_bf16(const GecLibrary *library, const GecMatmul *block, float *scratch)
{
    int depth = block->transpose_a ? block->a.n_rows : block->a.n_cols;
    for (int k = 0; k < depth; k += BF16_DEPTH) {
        int length = GEC_MIN(BF16_DEPTH, depth - k);
        GecMatmul op = *block;
        op.a = library->round_to_bf16((op.transpose_a ? gec_matrix_rows : gec_matrix_cols)(op.a, k, length),
                                      scratch);
        op.b = library->round_to_bf16((op.transpose_b ? gec_matrix_cols : gec_matrix_rows)(op.b, k, length),
                                      scratch + BLOCK_ROWS * BF16_DEPTH / 2);
        op.accumulate |= k > 0;
        library->multiply(library, &op);
    }
}

static void multiply_blocks(const void *job, GecWorkPart part)
{
    const GecMatmul *op = job;
    int n_across = divide_up(op->out.n_cols, BLOCK_COLS);
    const GecLibrary *library = part.cpu->library;
    int callers_threads = library->is_per_thread ? use_threads(library, 1) : 0;
    for (int i = part.first; i < part.end; i++) {
        int row = i / n_across * BLOCK_ROWS, n_rows = GEC_MIN(BLOCK_ROWS, op->out.n_rows - row);
        int col = i % n_across * BLOCK_COLS, n_cols = GEC_MIN(BLOCK_COLS, op->out.n_cols - col);
        GecMatmul block = *op;
        block.a = (op->transpose_a ? gec_matrix_cols : gec_matrix_rows)(op->a, row, n_rows);
        block.b = (op->transpose_b ? gec_matrix_rows : gec_matrix_cols)(op->b, col, n_cols);
        block.out = gec_matrix_cols(gec_matrix_rows(op->out, row, n_rows), col, n_cols);
        if (part.cpu->device.product_type == GEC_IN_BF16)
            multiply_in_bf16(library, &block, part.scratch);
        else
            library->multiply(library, &block);
        if (op->bias.data || op->relu)
            finish_block(block.out, gec_matrix_cols(op->bias, col, n_cols).data, op->relu);
    }
    if (callers_threads)
        use_threads(library, callers_threads);
}

static void matmul(GecDevice *device, const GecMatmul *op)
{
    if (!op->a.n_rows || !op->a.n_cols) { // BLAS refuses a stride of 0
        gec_reference_ops.matmul(device, op);
        return;
    }
    int n_blocks = divide_up(op->out.n_rows, BLOCK_ROWS) * divide_up(op->out.n_cols, BLOCK_COLS);
    const GecLibrary *library = ((GecCpu *)device)->library;
    int hosts_threads = library->is_per_thread ? 0 : use_threads(library, 1);
    gec_cpu_run_parts(device, multiply_blocks, op, n_blocks, n_blocks);
    if (hosts_threads)
        use_threads(library, hosts_threads);
}

bool gec_cpu_use_library(GecCpu *cpu, GecLibrary library, GecError *err)
{
    if (!(cpu->library = malloc(sizeof library)))
        return gec_fail(err, "out of memory");
    *cpu->library = library;
    cpu->dense_products[GEC_IN_FP32] = matmul;
    cpu->dense_products[GEC_IN_BF16] = library.round_to_bf16 ? matmul : NULL;
    cpu->dense_products[GEC_IN_INT16] = NULL;
    cpu->device.fastest_product_type = library.round_to_bf16 ? GEC_IN_BF16 : GEC_IN_FP32;
    cpu->device.optional.pack_f32 = NULL;
    return true;
}
