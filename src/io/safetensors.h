// Lists the tensors of a safetensors file.
#pragma once

#include "io/stored_tensor.h"

GecTensorIndexer gec_safetensors_index;
