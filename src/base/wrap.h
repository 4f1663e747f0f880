// Breaks long lines at spaces, for a terminal of 80 columns.
#pragma once

#include "base/files.h"

// As gec_stream_write. The rest of a line that began with a space is indented by `indent`, and that of
// another by 2.
bool gec_write_wrapped(FILE *stream, int indent, GecFileWriter *write, const void *context, GecError *err);
