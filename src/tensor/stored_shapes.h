// Keeps a file's description from asking for more memory than its tensors bear out.
#pragma once

#include "io/store.h"
#include "tensor/weights.h"

// Whether each of the weights, which need not be allocated yet, is in the store with its shape.
bool gec_store_holds(const GecStore *store, const GecWeights *weights, GecError *err);
