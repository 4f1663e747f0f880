// What the command line says of the server.
#pragma once

#include "serve/http/access.h"
#include "serve/http/request.h"

typedef struct {
    const char *host;
    int port; // 0 takes a free one
    int max_connections, max_queue;
    double timeout_seconds; // each of sending a request, working on it, and reading its answer
    GecAccess access;
    GecService service;
} GecServerSettings;
