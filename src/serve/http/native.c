#include "serve/http/native.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"
#include "base/files.h"
#include "base/name.h"
#include "proofread/formats.h"

#define KEYS "text|lambda|min_confidence|markup|tokenized"

static bool write_lines(void *stream, GecLineBatch batch, const GecLineResult *results, GecArena *scratch,
                        GecError *err)
{
    GecOutput output = {stream, .format = GEC_RESULT_JSONL};
    for (size_t i = 0; i < batch.count; i++)
        if (!gec_output_write(&output, &batch.items[i], &results[i], scratch, err))
            return false;
    return true;
}

typedef struct {
    GecDocument *document;
    const char *text;
} Job;

static bool write_answer(FILE *stream, const void *context, GecError *err)
{
    const Job *job = context;
    return gec_proofread_all(job->document, gec_lines_of_text(&(GecUnreadText){job->text, 0}), "the text",
                             (GecResultSink){stream, write_lines}, err);
}

static bool respond_with_lines(GecDocument *document, const char *text, GecArena *arena,
                               GecHttpResponse *response, GecError *err)
{
    char *lines = gec_write_to_memory(write_answer, &(Job){document, text}, &(size_t){0}, err);
    *response = (GecHttpResponse){.type = "application/x-ndjson", .body = lines};
    if (!lines &&
        strncmp(err->message, "the text:", strlen("the text:")) == 0) // it names a line of the markup
        response->status = 400;
    return lines && gec_arena_defer(arena, free, lines, err);
}

// As a form would have it; NULL if it is absent.
static const char *as_text(const json_t *value, GecName *room)
{
    *room = json_is_number(value) ? gec_name("%.17g", json_number_value(value))
                                  : gec_name("%s", json_is_string(value) ? json_string_value(value) : "");
    return value && !json_is_null(value) ? room->text : NULL;
}

static bool correct(const GecHttpRequest *request, json_t *body, GecHttpResponse *response, GecError *err)
{
    const char *key;
    const json_t *value, *given = json_object_get(body, "text");
    if (!json_is_string(given))
        return gec_refuse(response, 400, err, "the body must be a JSON object with a 'text'");
    json_object_foreach (body, key, value)
        if (!gec_is_listed(KEYS, key, strlen(key)))
            return gec_refuse(response, 400, err, "the body has a key that is none of " KEYS);
    const char *text =
        gec_request_text(request, json_string_value(given), json_string_length(given), response, err);
    GecName lambda, floor, markup;
    GecDocument document = {0};
    bool ok = text && gec_request_document(request, as_text(json_object_get(body, "lambda"), &lambda),
                                           as_text(json_object_get(body, "min_confidence"), &floor),
                                           &document, response, err);
    if (ok && as_text(json_object_get(body, "markup"), &markup) &&
        !(ok = gec_markup_named(markup.text, &document.markup, err)))
        response->status = 400;
    document.is_tokenized = json_is_true(json_object_get(body, "tokenized"));
    ok = ok && respond_with_lines(&document, text, request->arena, response, err);
    gec_document_end(&document);
    return ok;
}

bool gec_route_correct(const GecHttpRequest *request, GecHttpResponse *response, GecError *err)
{
    json_t *body;
    bool ok = gec_json_parse(request->body, request->body_bytes, JSON_ALLOW_NUL, &body, NULL, err) &&
              correct(request, body, response, err);
    json_decref(body);
    return ok;
}

static json_t *with_point(json_t *points, const char *name, double lambda, double min_confidence)
{
    return isnan(lambda) ? points
                         : gec_json_merged(points, json_pack("{s{sf sf}}", name, "lambda", lambda,
                                                             "min_confidence", fmax(min_confidence, 0)));
}

bool gec_route_settings(const GecHttpRequest *request, GecHttpResponse *response, GecError *err)
{
    const GecService *service = request->service;
    GectrainOptions own = service->options;
    json_t *points =
        with_point(json_object(), "default", own.lambda,
                   own.min_confidence ? own.min_confidence : service->model->balance.min_confidence);
    for (const char *const *name = gec_setting_names; name < gec_setting_names + GEC_N_SETTINGS; name++)
        points = with_point(points, *name, gectrain_lambda(service->model, *name),
                            gectrain_min_confidence(service->model, *name));
    return gec_respond_json(request, points, response, err);
}
