#include "serve/http/exchange.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/progress.h"
#include "serve/http/form.h"
#include "serve/http/routes.h"

// A Chinese character takes nine bytes of a form.
enum { BODY_BYTES_PER_CHARACTER = 10, BODY_SPARE_BYTES = 1 << 12 };

// A client that is still sending misses the answer, so a refused body of up to this size is read and dropped.
enum { MAX_DROPPED_BYTES = 16 << 20 };

static const char POLICY[] = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                             "img-src data:; form-action 'none'; frame-ancestors 'none'; base-uri 'none'";

typedef struct {
    GecServer *server;
    struct MHD_Connection *connection;
    GecArena *arena;
    const GecRouteRow *route;
    GEC_LIST(char) body;
    size_t n_received;
    const char *origin; // if it is allowed
    double deadline;
    bool is_refused;
    GecHttpResponse response;
    GecError err;
} Exchange;

static const char *header(const Exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static GecConnection *record_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static bool check_size(Exchange *exchange, size_t size_bytes)
{
    size_t limit =
        exchange->server->settings->service.max_characters * BODY_BYTES_PER_CHARACTER + BODY_SPARE_BYTES;
    return size_bytes <= limit || gec_refuse(&exchange->response, 413, &exchange->err,
                                             "the request is over the limit of %zu bytes", limit);
}

static size_t announced_bytes(const Exchange *exchange)
{
    const char *length = header(exchange, "Content-Length");
    return length ? strtoull(length, NULL, 10) : 0;
}

static bool admit(Exchange *exchange, const char *path, const char *method)
{
    const GecServerSettings *settings = exchange->server->settings;
    GecHttpResponse *response = &exchange->response;
    GecError *err = &exchange->err;
    const char *host = header(exchange, "Host"), *origin = header(exchange, "Origin");
    const GecRouteRow *route = exchange->route = gec_route_find(path);
    if (!gec_access_allows_host(&settings->access, host))
        return gec_refuse(response, 403, err,
                          "the server does not go by that name; start it with --allow-host");
    if (gec_access_allows_origin(&settings->access, origin, host, header(exchange, "Sec-Fetch-Site")))
        exchange->origin = origin;
    else if (!route || !route->is_page)
        return gec_refuse(response, 403, err,
                          "other sites may not use the server; start it with --allow-origin");
    if (gec_connection_number(record_of(exchange->connection)) > (size_t)settings->max_connections)
        return gec_refuse(response, 503, err, "there are too many connections; try again");
    if (!route)
        return gec_refuse(response, 404, err, "there is no such path; LanguageTool's API is under /v2/");
    if (strcmp(method, "OPTIONS") != 0 && !gec_is_listed(route->methods, method, strlen(method)))
        return gec_refuse(response, 405, err, "this path takes %s", route->methods);
    return check_size(exchange, announced_bytes(exchange));
}

static bool receive(Exchange *exchange, const char *bytes, size_t count)
{
    if (!check_size(exchange, exchange->n_received) ||
        !gec_arena_reserve(exchange->arena, &exchange->body.items, &exchange->body.capacity,
                           exchange->n_received, 1, &exchange->err))
        return false;
    memcpy(exchange->body.items + exchange->body.count, bytes, count);
    exchange->body.count += count;
    return true;
}

// Emacs closes its half of the socket and still wants the answer, so only a reset says that a client has
// gone.
static bool should_stop(void *state)
{
    const Exchange *exchange = state;
    struct pollfd socket = {
        .fd = MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd};
    return gec_clock_seconds() > exchange->deadline || poll(&socket, 1, 0) > 0;
}

typedef struct {
    json_t *parameters;
    bool is_sound;
} Query;

static enum MHD_Result add_query(void *state, enum MHD_ValueKind kind, const char *name, size_t name_bytes,
                                 const char *value, size_t value_bytes)
{
    (void)kind, (void)name_bytes;
    Query *query = state;
    query->is_sound =
        !value || json_object_set_new(query->parameters, name, json_stringn(value, value_bytes)) == 0;
    return query->is_sound ? MHD_YES : MHD_NO;
}

static bool read_parameters(Exchange *exchange, const GecHttpRequest *request)
{
    bool ok = !exchange->route->takes_form ||
              (header(exchange, "User-Agent") ? gec_form_read : gec_form_read_anonymous)(
                  request->body, request->body_bytes, request->parameters, request->arena, &exchange->err);
    Query query = {request->parameters, true};
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, add_query, &query);
    ok = ok && (query.is_sound || gec_fail(&exchange->err, "a parameter is not UTF-8"));
    if (!ok && !gec_is_out_of_memory(&exchange->err))
        exchange->response.status = 400;
    return ok;
}

static bool run_route(Exchange *exchange, const GecHttpRequest *request)
{
    const GecRouteRow *route = exchange->route;
    GecServer *server = exchange->server;
    GecHttpResponse *response = &exchange->response;
    GecError *err = &exchange->err;
    if (route->needs_key &&
        !gec_access_accepts_key(&server->settings->access, header(exchange, "Authorization"),
                                gec_parameter(request->parameters, "apiKey")))
        return gec_refuse(response, 403, err,
                          "the key is missing or wrong; send it as a Bearer token or as apiKey");
    *response = route->fixed;
    int n_ahead = atomic_fetch_add(&server->n_queued, route->needs_queue);
    bool ok = route->needs_queue && n_ahead >= server->settings->max_queue
                  ? gec_refuse(response, 503, err, "the queue is full; try again")
                  : !route->run || route->run(request, response, err);
    server->n_queued -= route->needs_queue;
    return ok || (gec_clock_seconds() > exchange->deadline &&
                  gec_refuse(response, 500, err, "the check took over %g s; send less text at a time",
                             server->settings->timeout_seconds));
}

static bool work(Exchange *exchange)
{
    const GecServerSettings *settings = exchange->server->settings;
    GecHttpRequest request = {&settings->service,      exchange->body.items ? exchange->body.items : "",
                              exchange->body.count,    gec_json_made(json_object(), &exchange->err),
                              {should_stop, exchange}, exchange->arena};
    exchange->deadline = gec_clock_seconds() + settings->timeout_seconds;
    gec_connection_allow(record_of(exchange->connection), INFINITY);
    bool ok = request.parameters && read_parameters(exchange, &request) && run_route(exchange, &request);
    gec_connection_allow(record_of(exchange->connection), settings->timeout_seconds);
    json_decref(request.parameters);
    return ok;
}

static enum MHD_Result send_response(Exchange *exchange)
{
    GecHttpResponse own = exchange->response;
    GecError err;
    if (exchange->is_refused)
        own =
            (GecHttpResponse){own.status >= 400 ? own.status : 500, NULL,
                              gec_arena_printf(exchange->arena, &err, "Error: %s\n", exchange->err.message)};
    struct MHD_Response *response =
        own.body ? MHD_create_response_from_buffer(strlen(own.body), (void *)own.body, MHD_RESPMEM_PERSISTENT)
                 : NULL;
    if (!response)
        return MHD_NO;
    bool is_preflight = own.status == 204;
    const char *const headers[][2] = {
        {"Content-Type", own.type ? own.type : "text/plain; charset=utf-8"},
        {"Content-Security-Policy", POLICY},
        {"X-Content-Type-Options", "nosniff"},
        {"Cache-Control", "no-store"},
        {"Access-Control-Allow-Origin", exchange->origin},
        {"Access-Control-Allow-Methods", is_preflight ? "GET, POST" : NULL},
        {"Access-Control-Allow-Headers", is_preflight ? "Authorization, Content-Type" : NULL},
        {"Allow", own.status != 405                               ? NULL
                  : strcmp(exchange->route->methods, "POST") == 0 ? "POST"
                                                                  : "GET, HEAD"},
        {"Retry-After", own.status == 503 ? "1" : NULL},
        {"Connection", own.status == 503 || exchange->server->is_stopping ? "close" : NULL},
    };
    for (size_t i = 0; i < GEC_COUNT(headers); i++)
        if (headers[i][1])
            MHD_add_response_header(response, headers[i][0], headers[i][1]);
    enum MHD_Result result =
        MHD_queue_response(exchange->connection, own.status ? own.status : 200, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result begin(GecServer *server, struct MHD_Connection *connection, const char *path,
                             const char *method, void **state)
{
    GecError err;
    GecArena *arena = gec_arena_new(&err);
    Exchange *exchange = arena ? GEC_NEW(arena, Exchange, 1, &err) : NULL;
    if (!(*state = exchange)) {
        gec_arena_free(arena);
        return MHD_NO;
    }
    *exchange = (Exchange){server, connection, .arena = arena};
    server->n_in_flight++;
    gec_connection_allow(record_of(connection), server->settings->timeout_seconds);
    exchange->is_refused = !admit(exchange, path, method);
    return exchange->is_refused &&
                   (header(exchange, "Expect") || announced_bytes(exchange) > MAX_DROPPED_BYTES)
               ? send_response(exchange)
               : MHD_YES;
}

enum MHD_Result gec_exchange_advance(void *server, struct MHD_Connection *connection, const char *path,
                                     const char *method, const char *version, const char *upload,
                                     size_t *upload_bytes, void **state)
{
    (void)version;
    Exchange *exchange = *state;
    if (!exchange)
        return begin(server, connection, path, method, state);
    if (*upload_bytes) {
        exchange->n_received += *upload_bytes;
        exchange->is_refused = exchange->is_refused || !receive(exchange, upload, *upload_bytes);
        *upload_bytes = 0;
        return exchange->is_refused && exchange->n_received - exchange->body.count > MAX_DROPPED_BYTES
                   ? MHD_NO
                   : MHD_YES;
    }
    if (!exchange->is_refused && strcmp(method, "OPTIONS") == 0)
        exchange->response = (GecHttpResponse){204, NULL, ""};
    else
        exchange->is_refused = exchange->is_refused || !work(exchange);
    return send_response(exchange);
}

void gec_exchange_end(void *server, struct MHD_Connection *connection, void **state,
                      enum MHD_RequestTerminationCode reason)
{
    (void)reason;
    Exchange *exchange = *state;
    if (!exchange)
        return;
    gec_connection_allow(record_of(connection), exchange->server->settings->timeout_seconds);
    gec_arena_free(exchange->arena);
    *state = NULL;
    ((GecServer *)server)->n_in_flight--;
}
