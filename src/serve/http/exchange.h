// One request, from its headers to its answer.
#pragma once

#include <microhttpd.h>
#include <stdatomic.h>

#include "serve/http/connections.h"
#include "serve/http/settings.h"

// What all exchanges share.
typedef struct {
    const GecServerSettings *settings;
    GecConnections connections;
    atomic_int n_in_flight, n_queued;
    atomic_bool is_stopping;
} GecServer;

// libmicrohttpd's callbacks, whose first argument is the server.
enum MHD_Result gec_exchange_advance(void *server, struct MHD_Connection *connection, const char *path,
                                     const char *method, const char *version, const char *upload,
                                     size_t *upload_bytes, void **state);
void gec_exchange_end(void *server, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode reason);
