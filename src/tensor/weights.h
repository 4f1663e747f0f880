// A model's named parameters, in one flat block so that the optimiser is one op.
#pragma once

#include "backend/ops.h"

enum { GEC_WEIGHTS_ALIGNMENT = 128 }; // elements, of each parameter: 256 bytes in the narrowest type

typedef struct {
    enum { GEC_INIT_CONSTANT, GEC_INIT_UNIFORM, GEC_INIT_NORMAL } kind;
    float scale; // the constant, the bound or the deviation
} GecInit;

typedef struct GecParam {
    struct GecParam *next; // in the order declared
    const char *name;
    GecInit init;
    bool is_prepackable; // read only whole, by products and as a table of pieces
    size_t offset;       // in the flat block
    GecMatrix master;    // f32
    GecMatrix value;     // in the compute type: the master itself, where that is f32
    GecMatrix gradient;  // f32; absent while frozen
} GecParam;

typedef struct GecWeights GecWeights;

GecWeights *gec_weights_new(GecDevice *device, GecError *err);
void gec_weights_free(GecWeights *weights);

// Declare every parameter, then allocate once. A declaration that runs out of memory gives NULL and makes
// the allocation fail, so model builders need not check each. The name is `scope`.`name`.
GecParam *gec_weights_declare(GecWeights *weights, const char *scope, const char *name, int n_rows,
                              int n_cols, GecInit init);
bool gec_weights_allocate(GecWeights *weights, GecError *err); // as zeros

GecDevice *gec_weights_device(const GecWeights *weights);
GecParam *gec_weights_first(const GecWeights *weights);
GecParam *gec_weights_find(const GecWeights *weights, const char *name);
size_t gec_weights_count(const GecWeights *weights);

// Draws `first` and the parameters after it as their `init` says.
bool gec_weights_randomise(GecWeights *weights, const GecParam *first, uint64_t key, GecError *err);

// Host values in and out. Writing keeps the compute copy in step.
size_t gec_param_count(const GecParam *param);
void gec_param_write_rows(GecDevice *device, const GecParam *param, int first_row, int n_rows,
                          const float *values);
void gec_param_read(GecDevice *device, const GecParam *param, float *values);

// Readies loaded weights for inference: packable matrices take the device's own layout, in place of their
// plain one. As fp32 this changes no result, and does nothing on a GPU; int8 fails there.
// Their `master` and `value` then have a packed type, and must not be cut into rows or columns.
bool gec_weights_pack(GecWeights *weights, bool as_int8, GecError *err);
bool gec_weights_unpack(GecWeights *weights, GecError *err); // to plain f32

// Forgets every value, and makes room for new ones: packed as int8 if those will come and can stay so.
bool gec_weights_expect(GecWeights *weights, bool int8, GecError *err);

// The part of the block that trains.
typedef struct {
    float *weights, *gradients;
    void *compute_copy; // NULL where the compute type is f32
    size_t count;
} GecTrainable;

// Gives `first` and the parameters after it zeroed gradients; the earlier ones stay frozen. Call it once.
// It unpacks packed weights.
bool gec_weights_train_from(GecWeights *weights, GecParam *first, GecTrainable *trainable, GecError *err);
