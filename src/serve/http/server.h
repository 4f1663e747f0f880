// An HTTP server, on libmicrohttpd, with a thread for each connection. It logs nothing.
#pragma once

#include "serve/http/settings.h"

// Prints its address, and serves until SIGTERM or SIGINT. It then finishes the requests that have begun.
bool gec_http_serve(const GecServerSettings *settings, GecError *err);
