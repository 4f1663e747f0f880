// Keeps a file's description from asking for more memory than its tensors bear out.
#pragma once

#include "io/store.h"
#include "tensor/weights.h"

// Whether each of the weights, which need not be allocated yet, is in the store with its shape.
bool gec_store_holds(const GecStore *store, const GecWeights *weights, GecError *err);

// Tensors can be declared without data, or share it, so the file's size is the last word.
bool gec_file_could_hold(const char *path, size_t size_bytes, GecError *err);
