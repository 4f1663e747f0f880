// Tells the name of a model on the Hugging Face hub from a local path. A path, even a mistyped one, is never
// sent to the hub.
#pragma once

#include "base/files.h"

// OWNER/NAME, perhaps followed by @REVISION: a branch, a tag, a commit or a ref such as refs/pr/1.
bool gec_is_hub_name(const char *name);

// Fails if the name has an extension, or if it starts with what is, or nearly is, a local file or folder.
// A name with a revision always passes.
bool gec_check_not_a_path(const char *name, GecError *err);
