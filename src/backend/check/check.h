// The self-test: every op of a device against the reference, and the reference's gradients against finite
// differences.
#pragma once

#include "backend/check/result.h"
#include "backend/ops.h"

typedef void GecCheckReport(const GecCheckResult *result, void *context);

typedef struct {
    uint64_t seed;
    const char *only;       // one op's name; NULL for all
    GecDevice *against;     // NULL for the reference
    GecCheckReport *report; // called after each op
    void *context;
} GecCheck;

// An op that is wrong is a result, not a failure: these are false only if the check could not run.
// The device may compute in f32 or bf16; its memory is reached through its table alone.
bool gec_check_ops(GecDevice *device, const GecCheck *check, GecError *err);

// The products of a Transformer of that width, over about 4,000 tokens. None may take a slow kernel.
bool gec_check_full_products(GecDevice *device, int width, const GecCheck *check, GecError *err);

// `against` is the device whose gradients are checked; it must compute in f32 in the host's memory.
bool gec_check_gradients(const GecCheck *check, GecError *err);
