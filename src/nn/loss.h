// The cross-entropy loss, with label smoothing.
#pragma once

#include "tensor/tape.h"

// Adds the rows' cross-entropy to `sums`, on the device, and starts the backward pass: the logits' memory
// becomes their gradient. `labels` is on the device too.
void gec_cross_entropy(GecTape *tape, GecTensor *logits, const int32_t *labels, float smoothing,
                       GecLossSums *sums);
