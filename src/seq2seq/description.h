// Reads what gec_corrector_describe writes. Every value is checked, since the file may be a stranger's.
#pragma once

#include "seq2seq/corrector.h"

bool gec_description_shape(json_t *description, GecTransformerShape *shape, GecError *err);

// Fills the direction, the text style, the decoding settings, the policies and `training`.
bool gec_description_settings(json_t *description, GecCorrector *corrector, GecError *err);
