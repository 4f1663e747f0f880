// Downloads over HTTP or HTTPS. A busy server is asked again, and a cut transfer goes on where it stopped.
#pragma once

#include "base/error.h"
#include "base/progress.h"

typedef struct {
    const char *name;
    char value[128]; // the first seen along the redirects, without quotes; "" if there was none
} GecHeader;

typedef struct {
    const char *url;
    const char *token;      // a bearer token for the first host alone; may be NULL
    GecProgress *progress;  // counts megabytes; may be NULL
    GecHeader *headers;     // those to record, ending in a NULL name; may be NULL
    bool stops_at_redirect; // which then counts as success
    long status;            // the last HTTP status, also after a failure; 0 if nothing answered
} GecDownload;

// Asks for the headers alone.
bool gec_download_headers(GecDownload *download, GecError *err);

// Completes the file at `path`, which may hold the start of the body. A failure leaves what arrived.
bool gec_download(GecDownload *download, const char *path, GecError *err);
