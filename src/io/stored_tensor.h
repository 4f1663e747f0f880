// Where a tensor lies in a file of weights, whatever the file's format.
#pragma once

#include "base/arena.h"

enum { GEC_MAX_TENSOR_RANK = 8 };

typedef struct {
    int rank;
    size_t dims[GEC_MAX_TENSOR_RANK];
    size_t count; // their product
} GecTensorShape;

typedef enum { GEC_ROW_MAJOR, GEC_COLUMN_MAJOR, GEC_STRIDED } GecTensorOrder;

typedef struct {
    const char *name;
    const char *dtype; // as safetensors names it
    GecTensorShape shape;
    GecTensorOrder order;
    size_t offset, size_bytes; // within the file
} GecStoredTensor;

typedef GEC_LIST(GecStoredTensor) GecStoredTensors;

// A file that is open for reading. `path` is for messages.
typedef struct {
    const char *path;
    int descriptor;
    size_t size_bytes;
} GecOpenFile;

// Appends a file's tensors. Fails if any lies outside the file, as in a download that was cut short.
typedef bool GecTensorIndexer(GecOpenFile file, GecArena *arena, GecStoredTensors *tensors, GecError *err);
