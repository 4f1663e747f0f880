// Reads weights from a Hugging Face model.safetensors.
#pragma once

#include <stddef.h>

#include "base/error.h"

enum { GEC_MAX_TENSOR_RANK = 8 };

typedef struct {
    int rank;
    size_t dims[GEC_MAX_TENSOR_RANK];
    size_t count; // their product
} GecSafetensorShape;

typedef struct GecSafetensors GecSafetensors;

// Fails if any tensor lies outside the file, as in a download that was cut short.
GecSafetensors *gec_safetensors_open(const char *path, GecError *err);
void gec_safetensors_close(GecSafetensors *file);

bool gec_safetensors_has(const GecSafetensors *file, const char *name);
bool gec_safetensors_shape(const GecSafetensors *file, const char *name, GecSafetensorShape *shape,
                           GecError *err);

// Reads F32, F16 or BF16 values of shape [rows, cols]; a vector [n] counts as [1, n].
bool gec_safetensors_read(const GecSafetensors *file, const char *name, float *values, size_t rows,
                          size_t cols, GecError *err);
