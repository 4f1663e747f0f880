// A model's architecture and settings as JSON. Reading checks every value, since the file may be a
// stranger's.
#pragma once

#include "infer/model.h"

// {kind, text_style, decode, training}, the keys of that kind and of the policy, and perhaps ensemble. NULL
// when out of memory.
json_t *gec_model_describe(const GecModel *model);

bool gec_description_kind(json_t *description, GecModelKind *kind, GecError *err);
bool gec_description_shape(json_t *description, GecTransformerShape *shape, GecError *err);
// Fills the direction, the prefix, the text style, the decoding settings, the policies and `training`.
bool gec_description_settings(json_t *description, GecModel *model, GecError *err);
