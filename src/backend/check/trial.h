// One run of a test case on one device. A case is a function of its seed and index alone, so two runs of it
// make the same arguments, and everything that they made can be compared afterwards: outputs, inputs, the
// gaps between rows, and guards on either side.
#pragma once

#include "backend/check/result.h"
#include "backend/ops.h"
#include "base/arena.h"

typedef enum { GEC_HOLDS_F32, GEC_HOLDS_BF16, GEC_HOLDS_INT32, GEC_HOLDS_UNCHECKED } GecContents;

typedef struct {
    const char *name;
    GecContents contents;
    double unit; // errors count relative to this plus the value's size
    void *memory;
    size_t size_bytes;
    size_t first;   // elements before the view's first
    int row_stride; // in elements
    void *host;     // the contents, once the trial has ended
} GecTrialBuffer;

typedef struct {
    GecDevice *device;
    GecDtype compute_type; // of the device under test, whichever device this trial runs on
    bool widens;           // stores bf16 as f32, so that the expected results carry no rounding
    int index;
    GecRandom random;
    int row_gap;           // between the rows of a matrix, in elements
    bool is_start_aligned; // whatever the gap
    GecArena *arena;
    GEC_LIST(GecTrialBuffer) buffers;
    GecError *err;
    bool failed; // memory ran out: the arguments made since then are NULL, and the op must not run
} GecTrial;

typedef void GecTrialCase(GecTrial *trial);

#define GEC_PICK(trial, ...)                                                                                 \
    ((const int[]){__VA_ARGS__})[gec_draw_below(&(trial)->random, GEC_COUNT(((const int[]){__VA_ARGS__})))]

// Consecutive cases go through every combination of options.
static inline bool gec_trial_option(const GecTrial *trial, int which)
{
    return trial->index >> which & 1;
}

typedef struct {
    int n_rows, n_cols;
    bool is_f32, is_bf16; // with neither, the compute type
    bool is_output;       // poisoned, not filled
    float mean, spread;   // of random values; the spread is 1 by default
    const float *values;  // [n_rows, n_cols], in place of random ones
    bool is_dense;        // never has gaps
    double unit;          // 1 by default
} GecTrialMatrix;

GecMatrix gec_trial_matrix(GecTrial *trial, const char *name, GecTrialMatrix shape);
#define GEC_MATRIX(trial, name, ...) gec_trial_matrix(trial, name, (GecTrialMatrix){.n_rows = __VA_ARGS__})

// With `values` NULL, a poisoned output.
int32_t *gec_trial_ints(GecTrial *trial, const char *name, const int32_t *values, int count);
int32_t *gec_trial_ids(GecTrial *trial, const char *name, int count, int lowest, int bound);
GecDropout gec_trial_dropout(GecTrial *trial, bool is_on);

// For structs, which are not compared as they stand: download them and record their fields.
void *gec_trial_struct(GecTrial *trial, const void *value, size_t size_bytes);
void gec_trial_record(GecTrial *trial, const char *name, double value);

// Host memory for the trial's lifetime.
void *gec_trial_alloc(GecTrial *trial, size_t count, size_t item_bytes);

void gec_trial_start(GecTrial *trial, uint64_t seed, int index);
bool gec_trial_end(GecTrial *trial); // downloads and releases the buffers
void gec_trial_compare(const GecTrial *actual, const GecTrial *expected, GecCheckResult *result);
