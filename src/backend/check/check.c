#include "backend/check/check.h"

#include <string.h>

#include "backend/check/cases.h"
#include "backend/reference/reference.h"

typedef struct {
    const char *name;
    GecTrialCase *run;
    int n_cases;
} OpCases;

#define ROW(name, Arguments, n_cases) {#name, gec_case_##name, n_cases},
static const OpCases table[] = {{"clear", gec_case_clear, 5}, GEC_OPS(ROW)};

static bool run_trial(GecTrial *trial, const OpCases *op, uint64_t seed, int index)
{
    gec_trial_start(trial, seed, index);
    op->run(trial);
    return gec_trial_end(trial) || gec_fail_within(trial->err, "%s, case %d", op->name, index);
}

static bool check_op(GecTrial *actual, GecTrial *expected, const OpCases *op, const GecCheck *check)
{
    GecCheckResult result = {.op_name = op->name, .n_cases = op->n_cases, .passed = true};
    for (int index = 0; index < op->n_cases; index++) {
        if (!run_trial(actual, op, check->seed, index) || !run_trial(expected, op, check->seed, index))
            return false;
        gec_trial_compare(actual, expected, &result);
    }
    check->report(&result, check->context);
    return true;
}

static bool has_product_type(GecDevice *device, GecProductType type)
{
    GecProductType in_use = device->product_type;
    return device->optional.use_product_type && device->optional.use_product_type(device, type) &&
           device->optional.use_product_type(device, in_use);
}

static bool check_table(GecTrial *actual, GecTrial *expected, const GecCheck *check)
{
    const GecOptionalOps *has = &actual->device->optional;
    const OpCases optional[] = {
        {"matmul_bf16", gec_case_matmul_bf16, has_product_type(actual->device, GEC_IN_BF16) ? 220 : 0},
        {"matmul_int16", gec_case_matmul_int16, has_product_type(actual->device, GEC_IN_INT16) ? 220 : 0},
        {"packed_f32", gec_case_packed_f32, has->pack_f32 ? 65 : 0},
        {"packed_int8", gec_case_packed_int8, has->pack_int8 ? 65 : 0},
        {"matmul_logits", gec_case_matmul_logits, actual->device->is_gpu ? 12 : 0},
        {"tensor_attention", gec_case_tensor_attention, actual->device->is_gpu ? 20 : 0},
    };
    bool found = false;
    for (size_t i = 0; i < GEC_COUNT(table) + GEC_COUNT(optional); i++) {
        const OpCases *op = i < GEC_COUNT(table) ? &table[i] : &optional[i - GEC_COUNT(table)];
        if (!op->n_cases || (check->only && strcmp(check->only, op->name) != 0))
            continue;
        found = true;
        if (!check_op(actual, expected, op, check))
            return false;
    }
    return found || gec_fail(actual->err, "there is no op named %s", check->only);
}

bool gec_check_ops(GecDevice *device, const GecCheck *check, GecError *err)
{
    GecDevice reference = {.ops = gec_reference_ops, .description = "reference"};
    GecTrial actual = {.device = device, .compute_type = device->compute_type, .err = err};
    GecTrial expected = actual;
    expected.device = check->against ? check->against : &reference;
    expected.widens = !check->against;
    actual.arena = gec_arena_new(err);
    expected.arena = gec_arena_new(err);
    bool ok = actual.arena && expected.arena && check_table(&actual, &expected, check);
    gec_arena_free(actual.arena);
    gec_arena_free(expected.arena);
    return ok;
}
