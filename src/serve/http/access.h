// Who may use the server. A web page in the user's browser can reach loopback too, and must not.
#pragma once

#include "base/arena.h"

typedef struct {
    GecTextList hosts;   // names besides localhost; an address needs no listing
    GecTextList origins; // besides the server's own; "*" is all
    const char *key;     // or NULL
} GecAccess;

// Each takes the values of the request's headers, or NULL for one that it lacks.
bool gec_access_allows_host(const GecAccess *access, const char *host);
bool gec_access_allows_origin(const GecAccess *access, const char *origin, const char *host,
                              const char *fetch_site);
bool gec_access_accepts_key(const GecAccess *access, const char *authorization, const char *api_key);
