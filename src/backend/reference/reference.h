// The definition of each op: plain C on one thread, short enough to check against its formula.
#pragma once

#include "backend/ops.h"

// Its memory is the host's, so other back ends on the host start from this table.
extern const GecOps gec_reference_ops;

GecDevice *gec_reference_open(GecError *err);
