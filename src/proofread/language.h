// Tells when a sentence is in another language than the model's.
#pragma once

#include "infer/corrector.h"

// A model records only whether its language is English. So for any other, only English counts as foreign.
bool gec_is_foreign(const GecCorrector *corrector, GecTokens sentence);
