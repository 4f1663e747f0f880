// Weights in a store, each under "weights/" and its own name. One packed as int8 is bytes there, row
// after row, with a column of the rows' scales under "rotated_scales/", or "scales/" if they are not rotated.
#pragma once

#include "base/digest.h"
#include "io/store.h"
#include "tensor/weights.h"

// Refuses weights that are not finite, so that they never replace good ones.
bool gec_weights_put(GecStoreWriter *writer, const GecWeights *weights, GecError *err);

// Loads the parameters before `end`, or all of them if it is NULL. Where the device can run int8, a whole
// load gives that if it is asked for or stored. Otherwise it gives f32.
bool gec_weights_get(const GecStore *store, GecWeights *weights, const GecParam *end, bool as_int8,
                     GecError *err);

// Of weights that were stored as f32.
bool gec_weights_get_mean(const GecStore *const *stores, int n_stores, GecWeights *weights, GecError *err);

bool gec_param_is_stored(const GecStore *store, const GecParam *param);
// The width of an int8 matrix is checked only when it is read.
bool gec_param_stored_shape(const GecStore *store, const GecParam *param, size_t *n_rows, size_t *n_cols,
                            GecError *err);
bool gec_param_get(const GecStore *store, GecDevice *device, const GecParam *param, GecError *err);

// Adds every name and value.
bool gec_weights_hash(GecHasher *hasher, const GecWeights *weights, GecError *err);

// Publishes the file if all went well, and otherwise abandons it. Returns whether it was published.
bool gec_store_finish(GecStoreWriter *writer, bool all_went_well, GecError *err);
