// Reads and writes a whole range of a file, however the system splits the work.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// On failure errno has the reason; ENODATA if the file ends within the range.
bool gec_range_read(int descriptor, size_t offset, void *bytes, size_t size_bytes);
bool gec_range_write(int descriptor, size_t offset, const void *bytes, size_t size_bytes);
