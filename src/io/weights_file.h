// Weights in a store, each under "weights/" and its own name.
#pragma once

#include "base/digest.h"
#include "io/store.h"
#include "tensor/weights.h"

// Refuses weights that are not finite, so that they never replace good ones.
bool gec_weights_put(GecStoreWriter *writer, const GecWeights *weights, GecError *err);

// Loads the parameters before `end`, or all of them if it is NULL.
bool gec_weights_get(const GecStore *store, GecWeights *weights, const GecParam *end, GecError *err);

bool gec_param_is_stored(const GecStore *store, const GecParam *param);
bool gec_param_get(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err);

// Adds every name and value.
bool gec_weights_hash(GecHasher *hasher, const GecWeights *weights, GecError *err);

// Publishes the file if all went well, and otherwise abandons it. Returns whether it was published.
bool gec_store_finish(GecStoreWriter *writer, bool all_went_well, GecError *err);
