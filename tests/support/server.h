// A web server on the loopback interface, for tests of downloads.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef struct {
    const char *path;    // "/a/b"; any other gets a 404
    const char *body;    // text, unless `size_bytes` is set
    const char *headers; // each ending in "\r\n"; may be NULL
    int status;          // 0 is 200
    size_t size_bytes;
    size_t n_withheld; // bytes at the end that are promised but not sent
    int n_uses;        // after so many requests it gives way to a later route; 0 is never
    bool serves_ranges;
} Route;

typedef struct {
    pid_t process;
    const char *address; // "http://127.0.0.1:PORT"
    const char *log;
} Server;

// `routes` ends with a zeroed row.
Server start_server(const Route *routes);

// Returns the requests that came, with their headers.
const char *stop_server(Server server);
