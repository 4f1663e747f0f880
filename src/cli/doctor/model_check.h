// Checks the gradients of whole models, through the tasks that real runs train.
#pragma once

#include "backend/check/check.h"

// Compares every parameter's gradient on `device`, for tiny models with dropout and drop-net on, with finite
// differences of the reference's loss. Reports once a model.
bool gec_check_models(GecDevice *device, const GecCheck *check, GecError *err);
