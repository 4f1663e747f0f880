#include "serve/lsp/documents.h"

#include <stdlib.h>
#include <string.h>

#include "base/progress.h"
#include "base/threads.h"
#include "serve/lsp/diagnostics.h"
#include "serve/lsp/rpc.h"

static const double TYPING_PAUSE_SECONDS = 0.3;

// A document is an object with "languageId", "version" and "text". It has "due" while it waits to be checked,
// and "findings" once that text has been. The worker checks a copy, since the editor goes on meanwhile.
struct GecOpenDocuments {
    const GecLspHost *host;
    FILE *out;
    pthread_t worker;
    pthread_mutex_t lock; // of all that follows
    pthread_cond_t changed;
    json_t *by_uri, *settings;
    bool must_end;
    GecError last_shown;
};

typedef struct {
    GecOpenDocuments *all;
    const char *uri;
} Job;

static bool is_stale(const Job *job)
{
    const json_t *document = json_object_get(job->all->by_uri, job->uri);
    return job->all->must_end || !document || json_object_get(document, "due");
}

static bool should_stop(void *state)
{
    const Job *job = state;
    pthread_mutex_lock(&job->all->lock);
    bool answer = is_stale(job);
    pthread_mutex_unlock(&job->all->lock);
    return answer;
}

static void publish(const GecOpenDocuments *all, const char *uri, const json_t *document)
{
    gec_rpc_notify(all->out, "textDocument/publishDiagnostics",
                   json_pack("{ss sO* so}", "uri", uri, "version", json_object_get(document, "version"),
                             "diagnostics", gec_lsp_diagnostics(json_object_get(document, "findings"))));
}

// Each keystroke would bring the same failure again.
static void show_once(GecOpenDocuments *all, const GecError *err)
{
    enum { WARNING = 2 };
    if (strcmp(err->message, all->last_shown.message) != 0)
        gec_rpc_notify(all->out, "window/showMessage",
                       json_pack("{si ss+}", "type", WARNING, "message", "gectrain: ", err->message));
    all->last_shown = *err;
}

static void check_document(GecOpenDocuments *all, const char *uri, json_t *document)
{
    GecError err = {.message = "out of memory"};
    json_object_del(document, "due");
    json_t *copy =
        json_pack("{ss ss ss so}", "uri", uri, "languageId", gec_json_text(document, "languageId"), "text",
                  gec_json_text(document, "text"), "settings", json_deep_copy(all->settings));
    Job job = {all, gec_json_text(copy, "uri")};
    GecLspCheck check = {job.uri,
                         gec_json_text(copy, "languageId"),
                         gec_json_text(copy, "text"),
                         json_object_get(copy, "settings"),
                         {should_stop, &job}};
    pthread_mutex_unlock(&all->lock);
    GecArena *arena = copy ? gec_arena_new(&err) : NULL;
    json_t *findings = arena ? gec_lsp_check(all->host, &check, arena, &err) : NULL;
    gec_arena_free(arena);
    pthread_mutex_lock(&all->lock);
    if (!is_stale(&job)) {
        document = json_object_get(all->by_uri, job.uri);
        json_object_set(document, "findings", findings ? findings : json_null());
        publish(all, job.uri, document);
        if (!findings)
            show_once(all, &err);
    }
    json_decref(findings);
    json_decref(copy);
}

static void *work(void *state)
{
    GecOpenDocuments *all = state;
    pthread_mutex_lock(&all->lock);
    while (!all->must_end) {
        const char *uri, *next = NULL;
        const json_t *document;
        double due = gec_clock_seconds() + 3600;
        json_object_foreach (all->by_uri, uri, document)
            if (gec_json_number(document, "due") < due) {
                due = gec_json_number(document, "due");
                next = uri;
            }
        if (next && due <= gec_clock_seconds())
            check_document(all, next, json_object_get(all->by_uri, next));
        else
            gec_wait_until(&all->changed, &all->lock, due);
    }
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

static void free_documents(GecOpenDocuments *all)
{
    json_decref(all->by_uri);
    json_decref(all->settings);
    free(all);
}

GecOpenDocuments *gec_documents_start(const GecLspHost *host, FILE *out, GecError *err)
{
    GecOpenDocuments *all = malloc(sizeof *all);
    if (!all) {
        gec_error_set(err, "out of memory");
        return NULL;
    }
    *all = (GecOpenDocuments){host,
                              out,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .changed = PTHREAD_COND_INITIALIZER,
                              .by_uri = json_object(),
                              .settings = json_object()};
    if (all->by_uri && all->settings && pthread_create(&all->worker, NULL, work, all) == 0)
        return all;
    gec_error_set(err, "out of memory: cannot start a thread");
    free_documents(all);
    return NULL;
}

static void unlock_and_wake(GecOpenDocuments *all)
{
    pthread_cond_signal(&all->changed);
    pthread_mutex_unlock(&all->lock);
}

void gec_documents_stop(GecOpenDocuments *all)
{
    if (!all)
        return;
    pthread_mutex_lock(&all->lock);
    all->must_end = true;
    unlock_and_wake(all);
    pthread_join(all->worker, NULL);
    free_documents(all);
}

static json_t *without_nuls(const json_t *text)
{
    char *copy = malloc(json_string_length(text) + 1);
    if (copy)
        gec_copy_without_nuls(copy, json_string_value(text), json_string_length(text));
    json_t *string = json_stringn_nocheck(copy, json_string_length(text));
    free(copy);
    return string;
}

bool gec_documents_set(GecOpenDocuments *all, const json_t *identifier, const json_t *text, GecError *err)
{
    const char *uri = gec_json_text(identifier, "uri");
    if (!*uri || !json_is_string(text))
        return true;
    pthread_mutex_lock(&all->lock);
    const json_t *earlier = json_object_get(all->by_uri, uri);
    bool is_opened = json_object_get(identifier, "languageId");
    json_t *document = json_pack(
        "{ss sI so sf}", "languageId", gec_json_text(is_opened ? identifier : earlier, "languageId"),
        "version", json_integer_value(json_object_get(identifier, "version")), "text", without_nuls(text),
        "due", gec_clock_seconds() + (is_opened ? 0 : TYPING_PAUSE_SECONDS));
    bool ok = json_object_set_new(all->by_uri, uri, document) == 0;
    unlock_and_wake(all);
    return ok || gec_fail(err, "out of memory");
}

void gec_documents_close(GecOpenDocuments *all, const char *uri)
{
    pthread_mutex_lock(&all->lock);
    json_object_del(all->by_uri, uri);
    publish(all, uri, NULL);
    pthread_mutex_unlock(&all->lock);
}

void gec_documents_configure(GecOpenDocuments *all, const json_t *settings)
{
    const char *uri;
    json_t *document;
    pthread_mutex_lock(&all->lock);
    json_object_update_new(all->settings, json_deep_copy(settings));
    json_object_foreach (all->by_uri, uri, document)
        json_object_set_new(document, "due", json_real(gec_clock_seconds()));
    unlock_and_wake(all);
}

json_t *gec_documents_actions(GecOpenDocuments *all, const char *uri, const json_t *range)
{
    pthread_mutex_lock(&all->lock);
    json_t *actions =
        gec_lsp_actions(json_object_get(json_object_get(all->by_uri, uri), "findings"), uri, range);
    json_t *copy = json_deep_copy(actions);
    json_decref(actions);
    pthread_mutex_unlock(&all->lock);
    return copy;
}
