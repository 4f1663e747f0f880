// Reads the weights of a Hugging Face folder: safetensors or PyTorch's files, whole or in shards.
#pragma once

#include "base/digest.h"
#include "base/utf8.h"
#include "io/stored_tensor.h"

extern const char *const gec_weight_file_names[]; // a folder's first of these counts; they end in NULL

// The names of the files that hold the folder's weights: that one or, if it is an index, its shards.
bool gec_weight_files_list(const char *folder, GecArena *arena, GecWords *names, GecError *err);

// For a run, which takes their digest long before it loads them. The stamp changes when any of them does.
bool gec_weight_files_stamp(const char *folder, uint64_t *stamp, GecError *err);
bool gec_weight_files_check_stamp(const char *folder, uint64_t stamp, GecError *err);

typedef struct GecTensorFiles GecTensorFiles;

GecTensorFiles *gec_tensor_files_open(const char *path, GecError *err); // a folder, or one file
void gec_tensor_files_close(GecTensorFiles *files);

const char *gec_tensor_files_name(const GecTensorFiles *files); // for messages
size_t gec_tensor_files_bytes(const GecTensorFiles *files);
bool gec_tensor_files_digest(const GecTensorFiles *files, GecDigest *digest, GecError *err); // one file's own

bool gec_tensor_files_have(const GecTensorFiles *files, const char *name);
// Fails too if the tensor could not be read.
bool gec_tensor_files_shape(const GecTensorFiles *files, const char *name, GecTensorShape *shape,
                            GecError *err);

// Reads F32, F16 or BF16 values of shape [rows, cols]; a vector [n] counts as [1, n].
bool gec_tensor_files_read(const GecTensorFiles *files, const char *name, float *values, size_t rows,
                           size_t cols, GecError *err);
