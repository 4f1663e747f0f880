// A folder that one process at a time writes to.
#pragma once

#include "base/error.h"

// Makes the folder and takes it, until the descriptor that it returns is closed. -1 on failure.
int gec_folder_claim(const char *path, GecError *err);
