// Our weights under Hugging Face's names: one list serves to check, read and write them.
#pragma once

#include "base/arena.h"
#include "base/files.h"
#include "base/name.h"
#include "io/tensor_files.h"
#include "tensor/weights.h"

// A tensor in the file. It is one of the `n_parts` that are stacked in the parameter; 0 is the whole.
typedef struct {
    const GecParam *param;
    GecName name;
    int part, n_parts;
    // Where the file's rows are not the parameter's: it has `n_rows`, and ours start at `first_row`. Rows
    // that the file lacks repeat its nearest; those that we lack are written as zeros.
    int first_row, n_rows;
    bool is_matrix;      // even with one row
    const float *values; // to write in place of the parameter's
    int n_cols;          // of a vector that is longer in the file, and is only read; else 0
} GecHfTensor;

// Running out of memory while listing makes the list's use fail, so callers need not check each step.
typedef struct {
    const GecWeights *weights;
    GecArena *arena;
    GecTensorFiles *file; // once opened

    GEC_LIST(GecHfTensor) tensors;
    bool is_incomplete;
} GecHfTensors;

GecHfTensors gec_hf_tensors(const GecWeights *weights);
void gec_hf_tensors_free(GecHfTensors *list);
void gec_hf_tensors_add(GecHfTensors *list, GecHfTensor tensor);

// Names of linear layers and norms, each after its scope, ending in a zeroed one. Those we lack are skipped.
typedef struct {
    const char *ours, *theirs;
    int part, n_parts;
} GecRename;

void gec_hf_tensors_add_layers(GecHfTensors *list, GecName ours, GecName theirs, const GecRename *names);

bool gec_hf_tensors_open(GecHfTensors *list, const char *folder, GecError *err);

// Checking reads no values, and the weights need not be allocated for it.
bool gec_hf_tensors_check(const GecHfTensors *list, GecError *err);
bool gec_hf_tensors_read(const GecHfTensors *list, GecError *err);
bool gec_hf_tensors_write(const GecHfTensors *list, const char *folder, GecError *err);
