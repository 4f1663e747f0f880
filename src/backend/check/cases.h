// The test cases, one function an op.
#pragma once

#include "backend/check/trial.h"

#define DECLARE_CASE(name, Arguments, n_cases) GecTrialCase gec_case_##name;
GEC_OPS(DECLARE_CASE)
GecTrialCase gec_case_clear, gec_case_matmul_bf16, gec_case_matmul_int16, gec_case_packed_f32,
    gec_case_packed_int8, gec_case_matmul_logits, gec_case_tensor_attention;

#define GEC_TRY_OP(trial, op, ...)                                                                           \
    do {                                                                                                     \
        if (!(trial)->failed)                                                                                \
            (trial)->device->ops.op((trial)->device, __VA_ARGS__);                                           \
    } while (0)

// Every op meets no rows, one row, odd counts, and enough for several threads or blocks.
static inline int gec_case_rows(const GecTrial *trial)
{
    return (const int[]){7, 33, 1, 0, 150}[trial->index % 5];
}

static inline int gec_case_width(const GecTrial *trial)
{
    return (const int[]){33, 64, 7, 1, 768, 100, 1040}[trial->index % 7];
}
