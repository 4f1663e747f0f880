// oneDNN, which reaches AMX. Only its two functions for plain products are used, which versions 2 and 3
// share.
#include <dlfcn.h>

#include "backend/cpu/levels.h"
#include "backend/cpu/library.h"
#include "backend/reference/reference.h"

typedef int Gemm(char transpose_a, char transpose_b, int64_t n_rows, int64_t n_cols, int64_t depth,
                 float alpha, const void *a, int64_t a_stride, const void *b, int64_t b_stride, float beta,
                 float *out, int64_t out_stride);

// It fails only for lack of memory, which an op cannot report.
static void multiply(const GecLibrary *library, const GecMatmul *op)
{
    Gemm *gemm = (Gemm *)(op->a.dtype == GEC_BF16 ? library->bf16_gemm : library->gemm);
    if (gemm(op->transpose_a ? 'T' : 'N', op->transpose_b ? 'T' : 'N', op->out.n_rows, op->out.n_cols,
             op->transpose_a ? op->a.n_rows : op->a.n_cols, 1, op->a.data, op->a.row_stride, op->b.data,
             op->b.row_stride, op->accumulate, op->out.data, op->out.row_stride) != 0)
        gec_reference_ops.matmul(NULL, &(GecMatmul){op->a, op->b, .out = op->out, op->transpose_a,
                                                    op->transpose_b, op->accumulate});
}

bool gec_onednn_load(GecLibrary *library, GecError *err)
{
    void *handle = dlopen("libdnnl.so.3", RTLD_NOW | RTLD_LOCAL); // never unloaded, since it may have threads
    if (!handle && !(handle = dlopen("libdnnl.so.2", RTLD_NOW | RTLD_LOCAL)))
        return gec_fail(err, "cannot load oneDNN (%s); Debian's package is libdnnl2 or libdnnl3", dlerror());
    *library =
        (GecLibrary){multiply, .gemm = dlsym(handle, "dnnl_sgemm"), dlsym(handle, "dnnl_gemm_bf16bf16f32")};
#ifdef __x86_64__
    if (library->bf16_gemm && gec_cpu_has_bf16())
        library->round_to_bf16 = gec_cpu_round_to_bf16;
#endif
    gec_library_use_openmp(library, handle);
    return (library->gemm && library->set_threads) || gec_fail(err, "this oneDNN lacks OpenMP or dnnl_sgemm");
}
