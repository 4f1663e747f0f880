#include "serve/http/server.h"

#include <errno.h>
#include <netdb.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/name.h"
#include "serve/http/exchange.h"

static const struct timespec TICK = {0, 100L * 1000 * 1000};
enum { CONNECTION_BYTES = 1 << 18 }; // bounds the headers, and the text of a GET

static int open_socket(const GecServerSettings *settings, GecError *err)
{
    struct addrinfo *found, hints = {.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    int status = getaddrinfo(settings->host, gec_name("%d", settings->port).text, &hints, &found);
    if (status != 0) {
        gec_error_set(err, "cannot listen on %s: %s", settings->host, gai_strerror(status));
        return -1;
    }
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool ok = listener >= 0 && setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
              bind(listener, found->ai_addr, found->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0;
    if (!ok)
        gec_error_set(err, "cannot listen on port %d of %s: %s%s", settings->port, settings->host,
                      strerror(errno), errno == EADDRINUSE ? "; choose another --port" : "");
    if (!ok && listener >= 0)
        close(listener);
    freeaddrinfo(found);
    return ok ? listener : -1;
}

// Emacs' flycheck-languagetool waits for the last two words.
static void announce(int listener)
{
    struct sockaddr_storage address = {0};
    socklen_t size_bytes = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(listener, (struct sockaddr *)&address, &size_bytes);
    getnameinfo((struct sockaddr *)&address, size_bytes, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    bool is_ipv6 = address.ss_family == AF_INET6;
    printf("http://%s%s%s:%s Server started\n", is_ipv6 ? "[" : "", host, is_ipv6 ? "]" : "", port);
    fflush(stdout);
}

static void note_connection(void *state, struct MHD_Connection *connection, void **record,
                            enum MHD_ConnectionNotificationCode event)
{
    GecServer *server = state;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        *record = gec_connection_add(
            &server->connections,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
            server->settings->timeout_seconds);
    else
        gec_connection_remove(&server->connections, *record);
}

// False once a signal has come.
static bool tick(GecServer *server, const sigset_t *signals)
{
    gec_connections_end_overdue(&server->connections);
    return sigtimedwait(signals, NULL, &TICK) < 0;
}

// Connections that were accepted get a tick in which to begin a request. A second signal ends the wait.
static void finish(GecServer *server, struct MHD_Daemon *daemon, int listener, const sigset_t *signals)
{
    server->is_stopping = true;
    MHD_quiesce_daemon(daemon);
    shutdown(listener, SHUT_RDWR);
    while (tick(server, signals) && server->n_in_flight) {
    }
    MHD_stop_daemon(daemon);
}

bool gec_http_serve(const GecServerSettings *settings, GecError *err)
{
    int listener = open_socket(settings, err);
    if (listener < 0)
        return false;
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    GecServer server = {settings, .connections.lock = PTHREAD_MUTEX_INITIALIZER};
    // Past our own limit a connection gets a 503, and past twice that it is closed.
    struct MHD_Daemon *daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        gec_exchange_advance, &server, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
        2 * (unsigned)settings->max_connections + 8, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)CONNECTION_BYTES, MHD_OPTION_NOTIFY_CONNECTION, note_connection, &server,
        MHD_OPTION_NOTIFY_COMPLETED, gec_exchange_end, &server, MHD_OPTION_END);
    if (!daemon)
        return gec_fail(err, "cannot start the server: %s", strerror(errno));
    announce(listener);
    while (tick(&server, &signals)) {
    }
    finish(&server, daemon, listener, &signals);
    close(listener);
    return true;
}
