// What each path does.
#pragma once

#include "serve/http/request.h"

typedef struct {
    const char *path, *methods; // "GET|HEAD"
    GecRoute *run;              // NULL for a fixed answer
    GecHttpResponse fixed;
    bool needs_key, takes_form;
    bool needs_queue; // so it is refused while that is full
    bool is_page;     // other sites may link to it
} GecRouteRow;

const GecRouteRow *gec_route_find(const char *path); // or NULL
