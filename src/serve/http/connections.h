// The open connections, each with a time by which its client must have sent or read its part. A limit on
// silence alone would let a client that drips bytes hold a connection for ever.
#pragma once

#include <pthread.h>
#include <stddef.h>

typedef struct GecConnection GecConnection;

// Any thread may use it.
typedef struct {
    pthread_mutex_t lock;
    GecConnection *first;
    size_t count;
} GecConnections;

// NULL when out of memory, which the other functions accept.
GecConnection *gec_connection_add(GecConnections *all, int socket, double seconds);
void gec_connection_remove(GecConnections *all, GecConnection *connection);
size_t gec_connection_number(const GecConnection *connection); // how many were open once it was

void gec_connection_allow(GecConnection *connection, double seconds); // from now
void gec_connections_end_overdue(GecConnections *all);
