// Tensors, and the tape that remembers how they were made so that gradients can flow back.
//
// Running out of memory makes the tape fail until its next begin: whatever would allocate returns NULL, every
// layer passes NULL on, and gec_tape_check tells why. So model code reads as the formulas do.
#pragma once

#include "backend/ops.h"
#include "base/arena.h"

typedef struct GecTape GecTape;

typedef struct {
    GecMatrix value;
    GecMatrix gradient;      // absent until something flows into it
    GecMatrix bias_gradient; // still owed the gradient's column sums, which the op that makes it may add
    bool needs_gradient;
    bool is_saved; // a backward step will read the value
} GecTensor;

typedef struct {
    bool records;     // for gec_tape_backward
    bool is_training; // dropout and drop-net are on
    uint64_t key;     // of this pass's random numbers
    // If set, backward calls it after each step: weight gradients from `from` on are final, or all if it is
    // NULL. Ranks use it to start the all-reduce early.
    void (*on_final)(void *listener, const float *from);
    void *listener;
} GecPass;

GecTape *gec_tape_new(GecDevice *device, GecError *err);
void gec_tape_free(GecTape *tape);

// Ends the life of every earlier tensor.
void gec_tape_begin(GecTape *tape, GecPass pass);
bool gec_tape_check(const GecTape *tape, GecError *err);
GecPass gec_tape_pass(const GecTape *tape);
GecDevice *gec_tape_device(const GecTape *tape);

// Calls an op on the tape's device.
#define GEC_RUN(tape, op, ...) gec_tape_device(tape)->ops.op(gec_tape_device(tape), __VA_ARGS__)

// Memory that lasts until the next begin: zeroed on the host, or a copy on the device.
void *gec_tape_scratch(GecTape *tape, size_t count, size_t item_bytes);
const void *gec_tape_upload(GecTape *tape, const void *host, size_t count, size_t item_bytes);

// For a task that reads its batch: the arena of that host memory, and a way to fail the pass.
GecArena *gec_tape_arena(GecTape *tape);
void gec_tape_fail(GecTape *tape, const GecError *problem);

// Each call takes the pass's next random site. Outside training nothing is dropped.
GecDropout gec_tape_dropout(GecTape *tape, float rate);
float gec_tape_uniform(GecTape *tape);

// In the compute type, not cleared, and on a GPU with gaps between rows. It needs a gradient only if asked
// and the pass records.
GecTensor *gec_tensor_new(GecTape *tape, int n_rows, int n_cols, bool needs_gradient);
GecTensor *gec_tensor_new_f32(GecTape *tape, int n_rows, int n_cols); // without gaps

// Waits for the tensor's values, and gives them as host memory that lasts until the next begin.
const float *gec_tensor_download(GecTape *tape, const GecTensor *tensor);

// If `out` needs a gradient, `backward` will be called with a copy of `context` once that is complete.
typedef void GecBackward(GecTape *tape, GecTensor *out, const void *context);
void gec_tape_record(GecTape *tape, GecTensor *out, GecBackward *backward, const void *context,
                     size_t context_bytes);

// A layer names each weight's gradient that its backward step adds to, before it makes its output.
void gec_tape_will_add_to(GecTape *tape, GecMatrix gradient);

// Where a backward step writes the gradient of its input: absent if none is needed, or memory ran out.
// *accumulate says whether to add to it or overwrite it.
GecMatrix gec_tensor_gradient(GecTape *tape, GecTensor *tensor, bool *accumulate);

// Frees the values made since the mark, except `result` and what backward will read.
size_t gec_tape_mark(const GecTape *tape);
GecTensor *gec_tape_free_since(GecTape *tape, size_t mark, GecTensor *result);

// Starts from the gradients that losses left, adds to the weights' gradients, and frees tensors as it goes.
bool gec_tape_backward(GecTape *tape, GecError *err);
