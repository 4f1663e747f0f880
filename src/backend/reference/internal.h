// The entries of the reference table.
#pragma once

#include "backend/reference/element.h"

#define DECLARE_OP(name, Arguments, n_cases)                                                                 \
    void gec_reference_##name(GecDevice *device, const Arguments *op);
GEC_OPS(DECLARE_OP)
