// Lists the tensors of a state dict that torch.save wrote, as a zip archive or in the format before
// PyTorch 1.6.
#pragma once

#include "io/stored_tensor.h"

GecTensorIndexer gec_torch_file_index;
