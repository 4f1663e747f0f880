// Tells a hypothesis from a failure of decoding.
#pragma once

#include "base/utf8.h"

// False for a hypothesis that loops, or that has lost much of its source.
bool gec_is_faithful(GecWords source, GecWords hypothesis);
