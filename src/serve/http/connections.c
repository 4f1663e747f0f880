#include "serve/http/connections.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/progress.h"

struct GecConnection {
    GecConnection *next;
    int socket;
    size_t number;
    _Atomic double deadline;
};

GecConnection *gec_connection_add(GecConnections *all, int socket, double seconds)
{
    GecConnection *connection = malloc(sizeof *connection);
    if (!connection)
        return NULL;
    pthread_mutex_lock(&all->lock);
    *connection = (GecConnection){all->first, socket, ++all->count, gec_clock_seconds() + seconds};
    all->first = connection;
    pthread_mutex_unlock(&all->lock);
    return connection;
}

void gec_connection_remove(GecConnections *all, GecConnection *connection)
{
    pthread_mutex_lock(&all->lock);
    for (GecConnection **link = &all->first; *link; link = &(*link)->next)
        if (*link == connection) {
            *link = connection->next;
            all->count--;
            break;
        }
    pthread_mutex_unlock(&all->lock);
    free(connection);
}

size_t gec_connection_number(const GecConnection *connection)
{
    return connection ? connection->number : SIZE_MAX;
}

void gec_connection_allow(GecConnection *connection, double seconds)
{
    if (connection)
        connection->deadline = gec_clock_seconds() + seconds;
}

void gec_connections_end_overdue(GecConnections *all)
{
    pthread_mutex_lock(&all->lock);
    for (const GecConnection *connection = all->first; connection; connection = connection->next)
        if (connection->deadline < gec_clock_seconds())
            shutdown(connection->socket, SHUT_RDWR);
    pthread_mutex_unlock(&all->lock);
}
