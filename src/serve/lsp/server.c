#include "serve/lsp/server.h"

#include <string.h>

#include "serve/lsp/diagnostics.h"
#include "serve/lsp/documents.h"
#include "serve/lsp/rpc.h"

#define SECTION "gectrain" // of the editor's settings

typedef struct {
    const GecLspHost *host;
    FILE *out;
    GecOpenDocuments *documents;
    bool is_initialized, is_shut_down, can_ask_for_settings;
    int n_asked;
} Server;

// Returns a request's result, or null for a notification; NULL on failure.
typedef json_t *Method(Server *server, const json_t *parameters, GecError *err);

static const char *uri_of(const json_t *parameters)
{
    return gec_json_text(json_object_get(parameters, "textDocument"), "uri");
}

static json_t *initialize(Server *server, const json_t *parameters, GecError *err)
{
    enum { WHOLE_TEXTS = 1 };
    const json_t *workspace = json_object_get(json_object_get(parameters, "capabilities"), "workspace");
    server->is_initialized = true;
    server->can_ask_for_settings = json_is_true(json_object_get(workspace, "configuration"));
    gec_documents_configure(server->documents, json_object_get(parameters, "initializationOptions"));
    return gec_json_made(json_pack("{s{s{sb si} s{s[s]} s{s[s]}} s{ss ss}}", "capabilities",
                                   "textDocumentSync", "openClose", true, "change", WHOLE_TEXTS,
                                   "codeActionProvider", "codeActionKinds", "quickfix",
                                   "executeCommandProvider", "commands", GEC_KEEP_COMMAND, "serverInfo",
                                   "name", "gectrain", "version", GEC_VERSION),
                         err);
}

static json_t *configure(Server *server, const json_t *parameters, GecError *err)
{
    (void)err;
    const json_t *settings = json_object_get(json_object_get(parameters, "settings"), SECTION);
    if (settings)
        gec_documents_configure(server->documents, settings);
    else if (server->can_ask_for_settings)
        gec_rpc_send(server->out,
                     json_pack("{si ss s{s[{ss}]}}", "id", ++server->n_asked, "method",
                               "workspace/configuration", "params", "items", "section", SECTION));
    return json_null();
}

static json_t *shut_down(Server *server, const json_t *parameters, GecError *err)
{
    (void)parameters, (void)err;
    server->is_shut_down = true;
    return json_null();
}

static json_t *set_text(Server *server, const json_t *parameters, GecError *err)
{
    const json_t *document = json_object_get(parameters, "textDocument"),
                 *changes = json_object_get(parameters, "contentChanges");
    const json_t *holder = changes ? json_array_get(changes, json_array_size(changes) - 1) : document;
    return gec_documents_set(server->documents, document, json_object_get(holder, "text"), err) ? json_null()
                                                                                                : NULL;
}

static json_t *close_document(Server *server, const json_t *parameters, GecError *err)
{
    (void)err;
    gec_documents_close(server->documents, uri_of(parameters));
    return json_null();
}

static json_t *list_actions(Server *server, const json_t *parameters, GecError *err)
{
    return gec_json_made(
        gec_documents_actions(server->documents, uri_of(parameters), json_object_get(parameters, "range")),
        err);
}

static json_t *execute(Server *server, const json_t *parameters, GecError *err)
{
    const json_t *arguments = json_object_get(parameters, "arguments");
    const char *uri = json_string_value(json_array_get(arguments, 0)),
               *word = json_string_value(json_array_get(arguments, 1)), *path;
    if (strcmp(gec_json_text(parameters, "command"), GEC_KEEP_COMMAND) != 0 || !uri || !word ||
        gec_is_blank(word) || strpbrk(word, "\r\n")) {
        gec_error_set(err, "the one command is " GEC_KEEP_COMMAND ", with a URI and a word");
        return NULL;
    }
    GecArena *arena = gec_arena_new(err);
    bool ok = arena && gec_uri_path(uri, arena, &path, err) &&
              server->host->keep(server->host->state, path, word, arena, err);
    gec_arena_free(arena);
    gec_documents_configure(server->documents, NULL);
    return ok ? json_null() : NULL;
}

static const struct {
    const char *name;
    Method *run;
} METHODS[] = {
    {"initialize", initialize},
    {"initialized", configure},
    {"shutdown", shut_down},
    {"textDocument/didOpen", set_text},
    {"textDocument/didChange", set_text},
    {"textDocument/didClose", close_document},
    {"textDocument/codeAction", list_actions},
    {"workspace/didChangeConfiguration", configure},
    {"workspace/executeCommand", execute},
};

// Returns 0 with a result, or else the code of the error.
static int call(Server *server, const char *name, const json_t *parameters, json_t **result, GecError *err)
{
    size_t m = 0;
    while (m < GEC_COUNT(METHODS) && strcmp(METHODS[m].name, name) != 0)
        m++;
    if (server->is_shut_down || (!server->is_initialized && m > 0)) {
        gec_error_set(err, "the server is %s", server->is_shut_down ? "shut down" : "not initialized");
        return server->is_shut_down ? GEC_RPC_INVALID_REQUEST : GEC_RPC_NOT_INITIALIZED;
    }
    if (m == GEC_COUNT(METHODS)) {
        gec_error_set(err, "there is no such method");
        return GEC_RPC_UNKNOWN_METHOD;
    }
    return (*result = METHODS[m].run(server, parameters, err)) ? 0 : GEC_RPC_FAILED;
}

static void handle(Server *server, const json_t *message)
{
    const char *method = gec_json_text(message, "method");
    json_t *id = json_object_get(message, "id"), *result = NULL;
    if (!json_is_object(message)) {
        gec_rpc_refuse(server->out, NULL, GEC_RPC_PARSE_ERROR,
                       "the message is too large, or is no JSON object");
        return;
    }
    if (!*method) { // our only request is for the settings
        const json_t *settings = json_array_get(json_object_get(message, "result"), 0);
        if (json_object_size(settings))
            gec_documents_configure(server->documents, settings);
        return;
    }
    GecError err;
    int code = call(server, method, json_object_get(message, "params"), &result, &err);
    if (id && code)
        gec_rpc_refuse(server->out, id, code, err.message);
    else if (id)
        gec_rpc_answer(server->out, id, json_incref(result));
    json_decref(result);
}

bool gec_lsp_serve(const GecLspHost *host, FILE *in, FILE *out, GecError *err)
{
    Server server = {host, out, .documents = gec_documents_start(host, out, err)};
    bool ok = server.documents;
    for (bool has_ended = false; ok && !has_ended;) {
        json_t *message;
        ok = gec_rpc_read(in, &message, &has_ended, err);
        has_ended |= strcmp(gec_json_text(message, "method"), "exit") == 0;
        if (ok && !has_ended)
            handle(&server, message);
        json_decref(message);
    }
    gec_documents_stop(server.documents);
    return ok && (server.is_shut_down || gec_fail(err, "the editor left without a shutdown"));
}
