// A language server: diagnostics and quick fixes for an editor's documents.
#pragma once

#include "serve/lsp/host.h"

// Serves until the client says to exit or goes away. As the protocol asks, that fails unless it came after a
// shutdown.
bool gec_lsp_serve(const GecLspHost *host, FILE *in, FILE *out, GecError *err);
